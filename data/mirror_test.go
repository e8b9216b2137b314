package data

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// noDownloads has ended, so that whatever the cache and the mirror lack is an error at once.
func noDownloads(t *testing.T) context.Context {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	return ctx
}

func TestAMirrorRefusesNamesBeforeItFetches(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "mirror")
	for name, want := range map[string]string{"conll2003": "needs a licence", "ewtt": "unknown corpus"} {
		if _, _, err := Mirror(noDownloads(t), dir, []string{"open", name}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := os.Stat(dir); err == nil {
		t.Error("the folder was made")
	}
}

func TestAMirrorFillsAnEmptyCacheAndHasClosedCorporaOnlyByName(t *testing.T) {
	if filesOf("conll2000")[0].mirrored() == "" {
		t.Skip("this copies real corpora, so it needs TRELLIS_MIRROR")
	}
	names := []string{"it-old", "gazetteers", "conll2000"}
	if os.Getenv("TRELLIS_FULL") == "1" {
		names = []string{"open", "conll2000"}
	}
	dir := t.TempDir()
	t.Setenv("TRELLIS_HOME", t.TempDir())
	held, lacking, err := Mirror(noDownloads(t), dir, names, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	closed := slices.DeleteFunc(slices.Clone(held), func(e Entry) bool { return e.Open })
	if len(held) < 3 || len(closed) != 1 || closed[0].Name != "conll2000" || !slices.ContainsFunc(lacking, func(e Entry) bool { return e.Name == "gsd-zh" }) {
		t.Errorf("it holds %v", held)
	}
	t.Setenv("TRELLIS_HOME", t.TempDir())
	t.Setenv(mirrorVariable, dir)
	licences, _ := os.ReadFile(filepath.Join(dir, "LICENCES.txt"))
	for _, e := range held {
		if _, err := Get(noDownloads(t), e.Name, io.Discard); err != nil || !strings.Contains(string(licences), e.Licence) {
			t.Errorf("%s: %v, or its licence is not listed", e.Name, err)
		}
	}
}
