package metric

import (
	"compress/gzip"
	"encoding/json"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

// officialReports is the mirror's folder of files that the official scorers were run on. They quote corpora, so they are
// not committed. To do without them must be asked for.
func officialReports(t *testing.T) string {
	t.Helper()
	if os.Getenv("TRELLIS_WITHOUT_SCORERS") == "1" {
		t.Skip("TRELLIS_WITHOUT_SCORERS=1")
	}
	folder := filepath.Join(os.Getenv("TRELLIS_MIRROR"), "scorers")
	if _, err := os.Stat(folder); err != nil {
		t.Fatal("TRELLIS_MIRROR has no folder scorers: set TRELLIS_WITHOUT_SCORERS=1 to leave this test out")
	}
	return folder
}

func TestReportsEqualTheOfficialScorers(t *testing.T) {
	folder := officialReports(t)
	path := func(name string) string {
		if name == "" {
			return ""
		}
		return filepath.Join(folder, name+".gz")
	}
	for expected, files := range map[string][2]string{
		"conlleval-output.expected.txt": {"conlleval-output.txt"},
		"conlleval-wnut.expected.txt":   {"conlleval-wnut.txt"},
		"srl.expected.txt":              {"srl-gold.props", "srl-pred.props"},
	} {
		t.Run(expected, func(t *testing.T) {
			file, err := os.Open(path(expected))
			check(t, err)
			defer file.Close()
			unzipped, err := gzip.NewReader(file)
			check(t, err)
			want, err := io.ReadAll(unzipped)
			check(t, err)
			pair, err := corpus.ReadPair(path(files[0]), path(files[1]), corpus.Options{})
			check(t, err)
			got, err := Evaluate(pair, Options{})
			check(t, err)
			if got.Report != string(want) {
				t.Errorf("got\n%s\nwant\n%s", got.Report, want)
			}
			if tally, err := Compare(pair.Task, pair.Gold, pair.Predicted); err != nil || tally.Scores() != got.Scores {
				t.Errorf("Compare gives %v, %v, but the report %v", tally.Scores(), err, got.Scores)
			}
		})
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestLenientAndStrict(t *testing.T) {
	gold, predicted := [][]string{{"B-LOC", "I-LOC"}}, [][]string{{"I-LOC", "I-LOC"}}
	lenient, err := CoNLLEval(corpus.IOB2, gold, predicted)
	check(t, err)
	strict, err := StrictEval(corpus.IOB2, gold, predicted)
	check(t, err)
	const want = "processed 2 tokens with 1 phrases; found: 1 phrases; correct: 1.\n" +
		"accuracy:  50.00%; precision: 100.00%; recall: 100.00%; FB1: 100.00\n" +
		"              LOC: precision: 100.00%; recall: 100.00%; FB1: 100.00  1\n"
	if lenient.String() != want || lenient.IllFormed != 1 {
		t.Errorf("lenient: %d ill-formed in\n%s", lenient.IllFormed, lenient)
	}
	if strict.Overall != (Counts{Gold: 1}) || strict.IllFormed != 1 {
		t.Errorf("strict: %+v", strict)
	}
}

// roles makes a sentence of three words whose second is the predicate.
func roles(tags string) corpus.Sentence {
	spans, _ := corpus.Spans(strings.Fields(tags))
	return corpus.Sentence{Words: []string{"a", "b", "c"}, Frames: []corpus.Frame{{Predicate: 1, Arguments: spans}}}
}

func TestCompare(t *testing.T) {
	type sentence = corpus.Sentence
	list := strings.Fields
	words := list("a b c")
	for name, c := range map[string]struct {
		task            corpus.Task
		gold, predicted sentence
		want            Counts
	}{
		"tags":               {corpus.POS, sentence{Words: words, POS: list("D N V")}, sentence{Words: words, POS: list("D V V")}, Counts{2, 3, 3, 0}},
		"no words":           {corpus.POS, sentence{}, sentence{}, Counts{}},
		"words":              {corpus.Segment, sentence{Words: list("我们 喜欢 猫")}, sentence{Words: list("我们 喜 欢 猫")}, Counts{2, 3, 4, 0}},
		"continued argument": {corpus.SRL, roles("B-A1 B-V B-C-A1"), roles("B-A1 B-V O"), Counts{0, 1, 1, 0}},
		"lone continuation":  {corpus.SRL, roles("O B-V B-A1"), roles("O B-V B-C-A1"), Counts{1, 1, 1, 0}},
		"reference":          {corpus.SRL, roles("B-A0 B-V B-R-A0"), roles("B-A0 B-V B-A0"), Counts{1, 2, 2, 0}},
		"missing predicate":  {corpus.SRL, roles("B-A0 B-V O"), sentence{Words: words}, Counts{0, 1, 0, 0}},
		"arcs": {
			corpus.Dependency, sentence{Words: words, Heads: []int{2, 0, 2}, Relations: list("nsubj:pass root punct")},
			sentence{Words: words, Heads: []int{2, 0, 1}, Relations: list("nsubj dep punct")}, Counts{1, 3, 3, 2},
		},
	} {
		tally, err := Compare(c.task, []sentence{c.gold}, []sentence{c.predicted})
		if err != nil || tally.Total() != c.want || math.IsNaN(tally.Scores().Main()) {
			t.Errorf("%s: got %+v, %v", name, tally, err)
		}
	}
}

func TestCompareRefusesWhatDoesNotPairUp(t *testing.T) {
	one := []corpus.Sentence{{Words: []string{"a"}, POS: []string{"X"}}}
	for want, c := range map[string]struct {
		task      corpus.Task
		predicted []corpus.Sentence
	}{
		"1 sentences":          {corpus.POS, nil},
		"1 words":              {corpus.POS, []corpus.Sentence{{}}},
		"0 predicted tags":     {corpus.POS, []corpus.Sentence{{Words: []string{"a"}}}},
		"no ner annotation":    {corpus.NER, one},
		"different characters": {corpus.Segment, []corpus.Sentence{{Words: []string{"b"}}}},
		"no scorer":            {"parsing", one},
	} {
		if _, err := Compare(c.task, one, c.predicted); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// system gets each span right with one probability, on 2,000 sentences that are the same for every seed.
func system(seed uint64, accuracy float64) Tally {
	lengths, rng := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(seed, 1))
	tally := Tally{Measure: F1, Sentences: make([]Counts, 2000)}
	for i := range tally.Sentences {
		c := &tally.Sentences[i]
		c.Gold = 1 + lengths.IntN(24)
		for range c.Gold {
			if rng.Float64() < accuracy {
				c.Correct++
			}
		}
		c.Predicted = c.Gold + rng.IntN(2)*(c.Gold-c.Correct)
	}
	return tally
}

func TestTallyAsText(t *testing.T) {
	for _, tally := range []Tally{system(1, 0.94), {LAS, []Counts{{200, 300, 300, 250}}}, {}} {
		text, err := json.Marshal(tally)
		check(t, err)
		var back Tally
		check(t, json.Unmarshal(text, &back))
		if !reflect.DeepEqual(back, tally) || len(text) > 5000 {
			t.Errorf("%d bytes came back as %.200v", len(text), back)
		}
	}
	for _, text := range []string{"F1:AAAA", "F1:!", "speed:"} {
		if err := new(Tally).UnmarshalText([]byte(text)); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}
