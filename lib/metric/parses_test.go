package metric

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

func TestParseReportsEqualTheOfficialScorers(t *testing.T) {
	folder := officialReports(t)
	path := func(name string) string { return filepath.Join(folder, name) }
	for _, c := range []struct {
		task                      corpus.Task
		gold, predicted, expected string
		main                      string
		skipped                   []int
	}{
		{corpus.Constituency, "evalb-gold.txt", "evalb-pred.txt", "evalb-expected.txt", "F1 95.90", nil},
		{corpus.Constituency, "evalb-edge-gold.txt", "evalb-edge-pred.txt", "evalb-edge-expected.txt", "F1 96.13", []int{15, 16, 17}},
		{corpus.Dependency, "ud-gold.conllu", "ud-pred.conllu", "ud-expected.txt", "LAS 84.39", nil},
		{corpus.Dependency, "ud-gold.conllu", "ud-pred.conllu", "ud-expected-counts.txt", "LAS 84.39", nil},
		{corpus.Dependency, "ud-gold.conllu", "ud-retok-pred.conllu", "ud-retok-expected.txt", "LAS 75.65", nil},
		{corpus.Dependency, "ud-gold.conllu", "ud-retok-pred.conllu", "ud-retok-expected-counts.txt", "LAS 75.65", nil},
	} {
		t.Run(c.expected, func(t *testing.T) {
			want, err := os.ReadFile(path(c.expected))
			check(t, err)
			pair, err := corpus.ReadPair(path(c.gold), path(c.predicted), corpus.Options{Task: c.task})
			check(t, err)
			got, err := Evaluate(pair, Options{Counts: strings.Contains(c.expected, "counts")})
			check(t, err)
			if got.Report != string(want) || !strings.HasPrefix(got.Scores.String(), c.main) {
				t.Errorf("got %s in\n%s\nwant\n%s", got.Scores, got.Report, want)
			}
			if !slices.EqualFunc(got.Skipped, c.skipped, func(s Skipped, n int) bool { return s.Sentence == n }) {
				t.Errorf("skipped %v", got.Skipped)
			}
			if c.skipped == nil && !strings.Contains(c.expected, "retok") {
				if tally, err := Compare(c.task, pair.Gold, pair.Predicted); err != nil || tally.Scores() != got.Scores {
					t.Errorf("Compare gives %v, %v", tally.Scores(), err)
				}
			}
		})
	}
}

func pairOf(t *testing.T, task corpus.Task, gold, predicted string) *corpus.Pair {
	t.Helper()
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "gold"), []byte(gold), 0o644))
	check(t, os.WriteFile(filepath.Join(dir, "predicted"), []byte(predicted), 0o644))
	pair, err := corpus.ReadPair(filepath.Join(dir, "gold"), filepath.Join(dir, "predicted"), corpus.Options{Task: task})
	check(t, err)
	return pair
}

func TestCompareTrees(t *testing.T) {
	for name, c := range map[string]struct {
		gold, predicted string
		punctuation     []string
		want            Counts
	}{
		"unary chain":   {"(TOP (S (VP (VB Go))))", "(TOP (S (VB Go)))", nil, Counts{1, 2, 1, 0}},
		"NP over NP":    {"(TOP (NP (NN a)))", "(TOP (NP (NP (NN a))))", nil, Counts{1, 1, 2, 0}},
		"no phrase":     {"(TOP (UH Oh))", "(TOP (UH Oh))", nil, Counts{}},
		"particle":      {"(ROOT (PRT (RP up)))", "( (ADVP (RB up)))", nil, Counts{1, 1, 1, 0}},
		"gold tags":     {"(NP (NP (NNS dogs) (POS ')) (NNS bowls))", "(NP (NP (NNS dogs) ('' ')) (NNS bowls))", nil, Counts{2, 2, 2, 0}},
		"low stop":      {"(S (VP (VB Go)) (. .))", "(S (VP (VB Go) (NN .)))", nil, Counts{2, 2, 2, 0}},
		"other tags":    {"(IP (VP (VV 走)) (NN 吧) (NN 啊) (PU 。))", "(IP (VP (VV 走)) (NN 吧) (NN 啊) (X (PU 。)))", nil, Counts{2, 2, 2, 0}},
		"no tags named": {"(S (VP (VB Go)) (. .))", "(S (VP (VB Go) (. .)))", []string{}, Counts{1, 2, 2, 0}},
	} {
		pair := pairOf(t, corpus.Constituency, c.gold, c.predicted)
		tally, err := Scorer{Task: corpus.Constituency, Punctuation: c.punctuation}.Compare(pair.Gold, pair.Predicted)
		if _, jsonErr := json.Marshal(tally.Scores()); err != nil || jsonErr != nil || tally.Total() != c.want {
			t.Errorf("%s: got %+v, %v, %v", name, tally, err, jsonErr)
		}
	}
}

func TestEvaluateTreesSaysWhatItLeftOut(t *testing.T) {
	const gold = "( (NP (NP (NNS dogs) (POS ')) (NNS bowls)))\n( (S (VP (VB Go)) (. .)))\n( (S (VP (VB Stop))))\n"
	pair := pairOf(t, corpus.Constituency, gold, "(TOP (NP (NP (NNS dogs) ('' ')) (NNS bowls)))\n(TOP (S (VP (VB Go)) (. .)))\n(())\n")
	e, err := Evaluate(pair, Options{})
	check(t, err)
	notes := strings.Join(e.Notes, "\n")
	for _, want := range []string{"sentence 1 is skipped", "sentence 3 is skipped", "1 of 6 gold words", "read as TOP"} {
		if !strings.Contains(notes, want) || e.Scores.F1 != 100 {
			t.Errorf("%v, and no %q in\n%s", e.Scores, want, notes)
		}
	}
	e, err = Evaluate(pair, Options{ByGoldTags: true, Punctuation: []string{"PU"}})
	if check(t, err); e.Skipped != nil || e.Scores != (Counts{4, 6, 4, 0}).Scores(F1) || !strings.Contains(strings.Join(e.Notes, "\n"), "--punctuation") {
		t.Errorf("by gold tags: %+v", e)
	}
}

func TestArcsWithoutPunctuation(t *testing.T) {
	for _, tags := range []string{"NOUN VERB PUNCT", "NNS VBP .", "NN VV PU", "n v f", "_ _ _"} {
		file := func(last string) string {
			tag := strings.Fields(tags)
			return "1 Cats _ " + tag[0] + " _ _ 2 nsubj _ _\n2 nap _ " + tag[1] + " _ _ 0 root _ _\n3 . _ " + tag[2] + " _ _ " + last + " punct _ _\n"
		}
		pair := pairOf(t, corpus.Dependency, file("2"), file("1"))
		with, err := Evaluate(pair, Options{})
		check(t, err)
		without, err := Evaluate(pair, Options{SkipPunctuation: true})
		check(t, err)
		if with.Scores.String() != "LAS 66.67 (UAS 66.67)" || without.Scores.UAS != 100 || !strings.Contains(without.Report, "without punctuation") || without.Punctuation.Removed != 1 {
			t.Errorf("%s: %v, and %s", tags, with.Scores, without.Report)
		}
	}
}

func TestArcsOverOtherWords(t *testing.T) {
	const gold = "1-2 im _ _ _ _ _ _ _ _\n1 in _ ADP _ _ 3 case _ _\n2 dem _ DET _ _ 3 det _ _\n3 Haus _ NOUN _ _ 0 root _ _\n"
	for predicted, want := range map[string]float64{
		"1 im _ ADP _ _ 2 case _ _\n2 Haus _ NOUN _ _ 0 root _ _\n": 40, // Haus alone, of 3 and 2 words
		gold[strings.Index(gold, "\n")+1:]:                          100,
	} {
		if e, err := Evaluate(pairOf(t, corpus.Dependency, gold, predicted), Options{}); err != nil || e.Scores.LAS != want {
			t.Errorf("%q: got %v, %v", predicted, e.Scores, err)
		}
	}
	cycle := strings.Replace(gold, "0 root", "1 root", 1)
	if e, err := Evaluate(pairOf(t, corpus.Dependency, gold, cycle), Options{}); err != nil || !strings.Contains(strings.Join(e.Notes, "\n"), "refuses: 1") {
		t.Errorf("a cycle gave %q, %v", e.Notes, err)
	}
}
