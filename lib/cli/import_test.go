package cli

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/store"
)

const tinyBERT = "../transformer/testdata/bert"

func TestImportGivesTheCheckpointsTags(t *testing.T) {
	type sentence struct{ Words, Tags []string }
	reference := decode[struct{ Sentences []sentence }](t, string(must(os.ReadFile(tinyBERT+"/reference.json"))))
	var sentences []corpus.Sentence
	var want []string
	for _, s := range reference.Sentences {
		sentences = append(sentences, corpus.Sentence{Words: s.Words})
		want = append(want, s.Tags...)
	}
	if len(slices.Compact(slices.Clone(want))) < 2 {
		t.Fatalf("the reference tags %v show nothing", want)
	}
	for _, flags := range []string{"--raw", "--raw --task chunk", "--task pos"} {
		dir := t.TempDir()
		succeed(t, append([]string{"import", tinyBERT, "--out", dir}, strings.Fields(flags)...)...)
		var got []string
		for _, a := range must(must(store.Open(dir)).Explain(sentences, 1)) {
			got = append(got, a.Tags...)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", flags, got, want)
		}
	}
}

func TestImportRefuses(t *testing.T) {
	taken := t.TempDir()
	succeed(t, "import", tinyBERT, "--out", taken)
	edited := func(old, replacement string) string {
		dir := t.TempDir()
		must(0, os.CopyFS(dir, os.DirFS(tinyBERT)))
		path := filepath.Join(dir, "config.json")
		must(0, os.WriteFile(path, []byte(strings.ReplaceAll(string(must(os.ReadFile(path))), old, replacement)), 0o600))
		return dir
	}
	for wanted, args := range map[string][]string{
		"already holds a run":      {tinyBERT, "--out", taken},
		"only the tasks":           {tinyBERT, "--out", t.TempDir(), "--task", "srl"},
		"for token classification": {edited("ForToken", "ForSequence"), "--out", t.TempDir()},
		"give --task pos":          {edited("B-PER", "NOUN"), "--out", t.TempDir()},
	} {
		var output strings.Builder
		if status := execute(t.Context(), append([]string{"import"}, args...), &output, &output); status != 1 || !strings.Contains(output.String(), wanted) {
			t.Errorf("%v: status %d and %q, which lacks %q", args, status, &output, wanted)
		}
	}
}
