package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// columnFile writes sentences such as "Mira/B-PER left/O" as columns, each many times.
func columnFile(t *testing.T, copies int, sentences ...string) string {
	text := strings.NewReplacer(" ", "\n", "/", " ").Replace(strings.Join(sentences, "\n\n")) + "\n\n"
	path := filepath.Join(t.TempDir(), "file.conll")
	must(0, os.WriteFile(path, []byte(strings.Repeat(text, copies)), 0o600))
	return path
}

// namesModel trains a linear CRF that knows Mira and Oslo, and gives its folder.
func namesModel(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "names")
	file := columnFile(t, 10, "Mira/B-PER left/O Oslo/B-LOC", "we/O saw/O Mira/B-PER")
	succeed(t, "train", "linear-crf", "--train", file, "--dev", file, "--set", "epochs=20", "--out", dir)
	return dir
}

func TestTrainFromLearnsANewLabelAndKeepsTheOld(t *testing.T) {
	file := columnFile(t, 10, "we/O took/O aspirin/B-DRUG")
	dir := filepath.Join(t.TempDir(), "drugs")
	succeed(t, "train", "--from", namesModel(t), "--train", file, "--dev", file, "--out", dir)
	got := succeed(t, "predict", dir, columnFile(t, 1, "Mira/O left/O Oslo/O", "we/O took/O aspirin/O"))
	for _, want := range []string{"Oslo O B-LOC", "aspirin O B-DRUG"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}
