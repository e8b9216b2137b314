package data

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

// checkTrees makes sure of what a parser relies on.
func checkTrees(t *testing.T, c *corpus.Corpus) {
	t.Helper()
	for _, s := range slices.Concat(c.Train, c.Dev, c.Test) {
		var words, tags []string
		for _, leaf := range s.Tree.Leaves() {
			words, tags = append(words, leaf.Word), append(tags, leaf.Label)
		}
		if s.Tree.Label != "TOP" || !slices.Equal(words, s.Words) || !slices.Equal(tags, s.POS) {
			t.Fatalf("%s has %v for %q and %q", c.Name, s.Tree, s.Words, s.POS)
		}
	}
}

func TestTreebanksHaveTheirPublishedSizes(t *testing.T) {
	withMirror(t)
	sizes := map[string][9]int{ // sentences and words of train, dev and test; the longest; phrase labels; tags, without indices
		"gum":        {10224, 177410, 1575, 28119, 1464, 28397, 134, 26, 46},
		"ptb-sample": {3396, 81793, 273, 6327, 245, 5964, 249, 27, 45},
		"id-icon":    {8000, 145794, 1000, 18291, 1000, 18030, 169, 22, 24},
		"is-greynir": {2030, 38889, 220, 4435, 500, 9152, 85, 13, 1056},
		"is-icepahc": {7498, 80810, 937, 10368, 940, 9475, 164, 31, 192},
		"fo-farpahc": {3357, 48390, 420, 6162, 421, 6048, 107, 34, 160},
		"ja-keyaki":  {2186, 56149, 275, 6926, 284, 7150, 208, 14, 37},
		"yi-ppchy":   {6540, 66308, 818, 8325, 818, 8831, 162, 39, 65},
		"fr-mcvf":    {4732, 96467, 591, 12362, 593, 13120, 218, 34, 55},
		"es-cess":    {2358, 60597, 315, 7174, 299, 6850, 143, 142, 268},
	}
	for _, r := range treebanks() {
		t.Run(r.Name, func(t *testing.T) {
			if _, err := os.Stat(filepath.Join(os.Getenv(mirrorVariable), r.Name)); err != nil {
				t.Skip("the mirror lacks it")
			}
			c, err := Load(t.Context(), r.Name, "", nil)
			check(t, err)
			checkTrees(t, c)
			var got []int
			for _, split := range [][]corpus.Sentence{c.Train, c.Dev, c.Test} {
				got = append(got, len(split), corpus.Describe(c.Task, split).Tokens)
			}
			all := slices.Concat(c.Train, c.Dev, c.Test)
			stats := corpus.Describe(c.Task, all)
			if got = append(got, stats.Longest, len(stats.Labels), len(corpus.Labels(corpus.POS, all))); [9]int(got) != sizes[r.Name] {
				t.Errorf("got %v, want %v", got, sizes[r.Name])
			}
			if found := corpus.PunctuationTags(c.Task, all); c.Punctuation != nil && !slices.Equal(found, c.Punctuation) || c.Punctuation == nil && len(found) != 5 {
				t.Errorf("a user's copy would have the punctuation %q, not %q", found, c.Punctuation)
			}
			path := filepath.Join(t.TempDir(), "test")
			var written bytes.Buffer
			check(t, errors.Join(corpus.Write(&written, corpus.Brackets, c.Task, c.Test), os.WriteFile(path, written.Bytes(), 0o644)))
			if back, err := corpus.ReadFile(path, corpus.Options{}); err != nil || !slices.EqualFunc(back.Sentences, c.Test, sameButForOrigin) {
				t.Errorf("the test trees changed in a round trip: %v", err)
			}
		})
	}
}

func TestOtherCorporaHaveTheSameKindOfTree(t *testing.T) {
	c, err := Load(t.Context(), toyName, corpus.Constituency, nil)
	check(t, err)
	checkTrees(t, c)
	withMirror(t)
	c, err = Load(t.Context(), propBankName, corpus.Constituency, nil)
	check(t, err)
	checkTrees(t, c)
}

func put(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
}

func TestOwnersPennTreebank(t *testing.T) {
	dir := t.TempDir()
	for section := range 25 {
		tree := fmt.Sprintf("*x* A notice *x*\n\n( (S\n  (NP-SBJ (-NONE- *) )\n  (VP (VB Count) (NP (CD %d) ))))\n", section)
		put(t, dir, fmt.Sprintf("parsed/mrg/wsj/%02d/WSJ_%02[1]d01.MRG", section), tree)
		if _, err := LoadLicensed("ptb", dir, ""); section == 20 {
			wantError(t, err, "lacks section 21")
		}
	}
	c, err := LoadLicensed("ptb", dir, "")
	check(t, err)
	if checkTrees(t, c); len(c.Train) != 20 || c.Train[0].Words[1] != "2" || c.Dev[0].Words[1] != "22" || len(c.Test) != 1 || c.Test[0].Words[1] != "23" || c.Open {
		t.Errorf("got %+v", c)
	}
	put(t, dir, "copy/wsj_0201.mrg", "")
	_, err = LoadLicensed("ptb", dir, "")
	wantError(t, err, "wsj_0201 twice")
}

func TestOwnersSplitFiles(t *testing.T) {
	arcs := func(tags string) string {
		return "1\tGo\t_\tV\tVB\t_\t0\troot\t_\t_\n2\t.\t_\t" + tags + "\t_\t1\tpunct\t_\t_\n\n"
	}
	for _, c := range []struct {
		name, content string
		task          corpus.Task
		punctuation   int
	}{
		{"ptb", arcs("PUNCT\t."), corpus.Dependency, 5},
		{"ptb", arcs("PUNCT\t_"), corpus.Dependency, 0},
		{"ctb", arcs("PU\tPU"), "", 1},
		{"ptb", "(TOP (VP (VB Go) (. .)))\n", "", 0},
	} {
		dir := t.TempDir()
		for i, name := range []string{"train.conllx", "wsj-dev.conll", "Test.txt"} {
			_, err := LoadLicensed(c.name, dir, c.task)
			wantError(t, err, "it has 0 for")
			put(t, dir, name, strings.Repeat(c.content, 3-i))
		}
		got, err := LoadLicensed(c.name, dir, c.task)
		if check(t, err); len(got.Train) != 3 || len(got.Dev) != 2 || len(got.Test) != 1 || len(got.Punctuation) != c.punctuation || !got.Test[0].Has(got.Task) {
			t.Errorf("%s gave %+v", c.name, got)
		}
	}
}

func sameButForOrigin(a, b corpus.Sentence) bool {
	a.Origin = b.Origin
	return reflect.DeepEqual(a, b)
}
