package cli

import (
	"strings"
	"testing"
)

func TestConvertWritesOnlyNewFiles(t *testing.T) {
	inSampleFiles(t)
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{"convert webanno.tsv --to doccano", 0, `{"text":"Tomas sings .","label":[[0,5,"PER"]]}`},
		{"convert webanno.tsv --to brat", 2, "--out"},
		{"convert webanno.tsv --to brat --out standoff", 0, ""},
		{"convert standoff --to stanza --out names.conllu", 0, ""},
		{"convert standoff --to conllu --out names.conllu", 1, "exists already"},
		{"eval standoff names.conllu", 0, "with 3 phrases; found: 3 phrases; correct: 3."},
		{"convert webanno.tsv --to xml", 2, "word2vec-binary"},
		{"convert webanno.tsv", 2, "--to"},
	} {
		if status, printed := outcome(t, c.line); status != c.status || !strings.Contains(printed, c.want) {
			t.Errorf("%s: got status %d and %s", c.line, status, printed)
		}
	}
}
