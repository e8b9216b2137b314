package data

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

// withMirror skips the test unless a mirror has every pinned file, so that nothing is downloaded.
func withMirror(t *testing.T) {
	if os.Getenv(mirrorVariable) == "" {
		t.Skip(mirrorVariable + " is not set")
	}
	for _, p := range pins() {
		if p.mirrored() == "" {
			t.Skipf("the mirror lacks %s", p.path)
		}
	}
	t.Setenv("TRELLIS_HOME", t.TempDir())
}

func TestEveryFileIsPinned(t *testing.T) {
	files := slices.Concat(upstreamPropBank().treebank, upstreamPropBank().skeletons)
	for _, r := range catalogue() {
		for _, p := range r.files {
			p.url = cmp.Or(p.url, r.archives.zip.url)
			files = append(files, p)
		}
	}
	for _, class := range gazetteerFiles {
		files = append(files, pinned("gazetteers", class.names...)...)
	}
	for i, p := range files {
		if p.bytes == 0 || len(p.sum) != 64 || !strings.HasPrefix(p.url, "https://") && !strings.HasPrefix(p.path, propBankName) {
			t.Errorf("file %d has the pin %+v", i, p)
		}
	}
}

func TestCorporaHaveTheirPublishedSizes(t *testing.T) {
	withMirror(t)
	sizes := map[string][7]int{ // sentences and tokens of train, dev and test; then the labels in train
		"conll2000":    {8490, 199992, 446, 11735, 2012, 47377, 11},
		"ewt":          {12544, 204577, 2001, 25147, 2077, 25094, 17},
		"uner-ewt":     {12543, 204579, 2001, 25149, 2077, 25097, 3},
		"wnut17":       {3394, 62730, 1009, 15733, 1287, 23394, 6},
		"btc":          {6338, 99933, 1001, 15027, 2001, 35428, 3},
		"conll2002-es": {8323, 264715, 1915, 52923, 1517, 51533, 4},
		"conll2002-nl": {15806, 202644, 2895, 37687, 5195, 68875, 4},
		"propbank-ewt": {12523, 204192, 1968, 24892, 2058, 24944, 59},
		"gsd-zh":       {3997, 98608, 500, 12663, 500, 12012, 15},
		"gsdsimp-zh":   {3997, 98616, 500, 12663, 500, 12012, 0},
		"it-old":       {662, 21156, 296, 10060, 270, 10151, 15},
	}
	for _, r := range catalogue()[1 : len(catalogue())-len(treebanks())] {
		c, err := Load(t.Context(), r.Name, "", nil)
		check(t, err)
		train, dev, test := corpus.Describe(c.Task, c.Train), corpus.Describe(c.Task, c.Dev), corpus.Describe(c.Task, c.Test)
		if got := [7]int{train.Sentences, train.Tokens, dev.Sentences, dev.Tokens, test.Sentences, test.Tokens, len(train.Labels)}; got != sizes[r.Name] {
			t.Errorf("%s: got %v", r.Name, got)
		}
		for _, task := range r.Tasks {
			if slices.ContainsFunc(slices.Concat(c.Train, c.Dev, c.Test), func(s corpus.Sentence) bool { return !s.Has(task) }) {
				t.Errorf("%s lacks annotation for %s", r.Name, task)
			}
		}
		if r.Name == propBankName && train.Labels["V"] != 40422 {
			t.Errorf("%d predicates", train.Labels["V"])
		}
		// A user who passes the same file, with no flags, gets the same words.
		file, err := corpus.ReadFile(r.files[len(r.files)-1].mirrored(), corpus.Options{})
		check(t, err)
		if got := corpus.Describe(c.Task, file.Sentences); got.Tokens != test.Tokens || got.Sentences != test.Sentences || file.Task != c.Task && c.Task != corpus.Segment {
			t.Errorf("%s as a user's file: task %s, %d tokens", r.Name, file.Task, got.Tokens)
		}
	}
	if slices.ContainsFunc(List()[:len(sizes)+1], func(e Entry) bool { return !e.Cached }) {
		t.Error("a corpus that was loaded is not listed as cached")
	}
}

func TestOtherResources(t *testing.T) {
	withMirror(t)
	path, err := Vectors(t.Context(), "glove", nil)
	check(t, err)
	vectors, err := corpus.ReadVectors(path, nil)
	if check(t, err); len(vectors.Words) != 57997 || vectors.Dim != 100 || vectors.Words[0] != "the" {
		t.Errorf("%d vectors of dimension %d", len(vectors.Words), vectors.Dim)
	}
	_, err = Vectors(t.Context(), CommonGloVe, nil) // It checks the hash of what it cuts.
	check(t, err)
	gazetteers, err := Gazetteers(t.Context(), nil)
	check(t, err)
	for i, name := range []string{"Mary", "New York", "Microsoft", "French"} {
		if !slices.ContainsFunc(gazetteers[i].Entries, func(words []string) bool { return slices.Equal(words, strings.Fields(name)) }) {
			t.Errorf("%s lacks %s", gazetteers[i].Class, name)
		}
	}
	sentences, err := Text(t.Context(), nil)
	check(t, err)
	words := slices.Concat(sentences...)
	if len(words) < 1.45e6 || len(words) > 1.65e6 || len(sentences) < len(words)/30 || slices.Contains(words, "<::::>") {
		t.Errorf("the text has %d words in %d sentences", len(words), len(sentences))
	}
}

func TestSentencesOfText(t *testing.T) {
	paragraphs, err := paragraphsOf("wikinews", "url,text\nu,\"He said \"\"Go.\"\" Dr. Li went.\nEnd\"\n")
	check(t, err)
	var got []string
	for _, words := range slices.Concat(appendSentences(nil, paragraphs[0]), paragraphs[1:]) {
		got = append(got, strings.Join(words, " "))
	}
	if want := []string{`He said " Go . "`, "Dr. Li went .", "End"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestWrongNames(t *testing.T) {
	_, err := Load(t.Context(), "conll200", "", nil)
	wantError(t, err, "conll2000")
	_, err = Load(t.Context(), "wnut17", corpus.POS, nil)
	wantError(t, err, "it has ner")
	_, err = Load(t.Context(), "conll2003", "", nil)
	wantError(t, err, "your own copy")
}

func TestLoadLicensed(t *testing.T) {
	const standIn = "-DOCSTART- -X- -X- O\n\nMira NNP I-NP I-PER\nOmar NNP B-NP B-PER\nmet VBD I-VP O\n\n"
	for _, names := range [][]string{{"eng.train", "eng.testa", "eng.testb"}, {"train.txt", "valid.txt", "test.txt"}, {"train.txt", "dev.txt", "test.txt"}} {
		dir := t.TempDir()
		_, err := LoadLicensed("conll2003", dir, "")
		wantError(t, err, "eng.train or train.txt")
		for i, name := range names {
			check(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.Repeat(standIn, 3-i)), 0o644))
		}
		c, err := LoadLicensed("conll2003", dir, "")
		check(t, err)
		if s := c.Test[0]; len(c.Train) != 3 || len(c.Dev) != 2 || c.Task != corpus.NER || c.Open || len(s.Entities) != 2 || len(s.Chunks) != 3 || s.POS[2] != "VBD" {
			t.Errorf("%v gave %+v", names, c)
		}
	}
}
