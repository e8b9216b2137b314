package text

import (
	"compress/gzip"
	"strings"
	"testing"
)

func zipped(t *testing.T, content string) string {
	var saved strings.Builder
	w := gzip.NewWriter(&saved)
	if _, err := w.Write([]byte(content)); err != nil || w.Close() != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func TestReadAllUndoesEachWayOfSaving(t *testing.T) {
	for _, plain := range []string{"é\n", "\ufeffé\n", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		for _, saved := range []string{plain, zipped(t, plain)} {
			if got, err := ReadAll(strings.NewReader(saved), 1); err != nil || string(got) != "é\n" {
				t.Errorf("%q: got %q, %v", saved, got, err)
			}
		}
	}
}

func TestReadAllNamesWhatItRefuses(t *testing.T) {
	large := zipped(t, strings.Repeat("a", 1<<20+1))
	for want, saved := range map[string]string{"line 2: bytes that are not UTF-8": "a\ncaf\xe9\n", "limit of 1 MB": large, "unexpected EOF": large[:100]} {
		if _, err := ReadAll(strings.NewReader(saved), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
