package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// outcome runs a command line in this process, and gives its status and all that it printed, with single spaces.
func outcome(t *testing.T, line string) (status int, printed string) {
	t.Helper()
	var out strings.Builder
	status = execute(t.Context(), strings.Fields(line), &out, &out)
	return status, strings.Join(strings.Fields(out.String()), " ")
}

// inSampleFiles moves the test to a copy of the small files, each of which is easy to misread.
func inSampleFiles(t *testing.T) {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "files"))))
	t.Chdir(dir)
}

func TestFilesAreReadRightlyOrRefused(t *testing.T) {
	inSampleFiles(t)
	const trainOn = "train linear-crf --set epochs=1 --out out --overwrite --train "
	for _, c := range []struct {
		line   string
		status int
		want   string
	}{
		{trainOn + "zh-word-slash-tag.txt", 1, "word/TAG"},
		{trainOn + "zh-word-slash-tag.txt --format segmented", 1, "word/TAG"},
		{trainOn + "zh-word-slash-tag.txt --format wordtag --task segment", 0, "dev F1"},
		{trainOn + "all-o.conll", 1, "0 spans"},
		{trainOn + "annotator-initial.iob2 --dev annotator-initial.iob2 --task ner", 0, "dev F1"},
		{trainOn + "xpos-only.conllx --dev xpos-only.conllx --task pos", 0, "dev accuracy"},
		{"data stats annotator-initial.iob2", 0, "labels LOC 1 PER 1"},
		{"data stats xpos-only.conllx --task pos", 0, "labels NN 1 NNP 1 NNS 1 VBZ 2"},
		{"data stats zero-for-o-bio.conll", 1, `zero-for-o-bio.conll:3: "0"`},
		{"data stats word-slash-tag.txt", 0, "tokens 13, of which 11 differ labels . 3 NN 1 NNP 6 VBD 2 VBZ 1"},
		{"data stats brat.ann", 1, "brat standoff"},
		{"data stats conll2009.txt", 0, "labels A0 2 A1 1"},
		{"data stats conll2012.txt", 0, "labels ARG0 2 ARG1 1"},
		{"data stats conll2012.txt --task ner", 0, "labels GPE 1 PERSON 1"},
		{"data stats webanno.tsv", 0, "tokens 8, of which 7 differ labels LOC 1 PER 2"},
		{"data stats tag-first.pred", 0, "columns ner,word,ner task ner scheme IOB2 sentences 3, the longest of 5 tokens tokens 13, of which 11 differ"},
		{"data stats bare-mixed-case.conll --columns word,ner", 0, "sentences 2, the longest of 4 tokens tokens 6, of which 6 differ labels Location 1 Person 1"},
		{"data stats base.conll.bz2", 0, "sentences 3, the longest of 5 tokens tokens 13,"},
		{"data stats short-text.txt", 0, "format text sentences 3, the longest of 4 tokens tokens 12,"},
		{"data stats part-tagged.conllu", 0, "labels PROPN 1 VERB 1 unannotated 2 words"},
		{"eval two-level.pred", 0, "column 3 is read as the gold and column 5 as the prediction"},
		{"eval two-level.pred", 0, "with 3 phrases; found: 3 phrases; correct: 3."},
		{"eval tag-first.bio tag-first.pred", 0, "processed 13 tokens with 4 phrases; found: 0 phrases"},
		{"eval part-tagged.conllu base.conllu --task pos", 1, "3 words where the gold has 2"},
		{"eval some-tags-missing.conllu base.conllu --task pos --json", 0, `{"accuracy":100,"task":"pos","sentences":2,"tokens":5,"unannotated":2`},
	} {
		status, printed := outcome(t, c.line)
		if status != c.status || !strings.Contains(printed, c.want) || strings.Contains(printed, "--skip") {
			t.Errorf("%s: got status %d and %s", c.line, status, printed)
		}
	}
}

func TestModelsOfAwkwardFilesPredictInKind(t *testing.T) {
	inSampleFiles(t)
	for _, c := range []struct{ preset, train, predict, want, never string }{
		{"linear-crf", "wikiann.txt", "wikiann.txt --json", `"words":["Mira","Holt"`, "en:"},
		{"linear-crf", "wikiann.txt", "short-text.txt --json", `"words":["Tom","works","at","IBM"]`, "NYC\",\"Tom"},
		{"linear-crf", "bare-labels.conll", "bare-labels.conll", "Mira\tPER\tPER\nHolt\tPER\tPER\nvisited\tO\tO\n", "B-"},
	} {
		succeed(t, "train", c.preset, "--train", c.train, "--dev", c.train, "--set", "epochs=30", "--out", "out", "--overwrite")
		got := succeed(t, strings.Fields("predict out "+c.predict)...)
		if !strings.Contains(got, c.want) || strings.Contains(got, c.never) {
			t.Errorf("trained on %s, predict %s gave %.300q", c.train, c.predict, got)
		}
		if c.predict == "bare-labels.conll" {
			if report := succeed(t, "eval", scratchFile(t, got)); !strings.Contains(report, "accuracy: 100.00%; precision: 100.00%; recall: 100.00%") {
				t.Errorf("its bare labels scored %s", report)
			}
		}
	}
}
