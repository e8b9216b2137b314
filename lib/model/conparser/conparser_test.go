package conparser

import (
	"cmp"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

func tiny(c Config, settings string) Config {
	for setting := range strings.FieldsSeq("hidden=4 top=4 state=4 embedding=4 tag-embedding=4 characters=none features=none tags=gold prune=0 rare=0 dropout=0 input-dropout=0 sparse-dropout=0 " + settings) {
		key, value, _ := strings.Cut(setting, "=")
		must(0, model.Set(&c, result.Setting{Key: key, Value: value}))
	}
	return c
}

func start(t *testing.T, c Config, sentences []corpus.Sentence) (*Model, *learner) {
	t.Helper()
	m, l, err := c.Start(t.Context(), &corpus.Corpus{Task: corpus.Constituency, Train: sentences, Dev: sentences}, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	return m, l.(*learner)
}

func toy(t *testing.T, sentences int) []corpus.Sentence {
	return must(data.Load(t.Context(), "toy", corpus.Constituency, nil)).Train[:sentences]
}

// The list of all trees gives every probability again, and the training loss, which takes another route.
func TestProbabilitiesEqualSumsOverAllTrees(t *testing.T) {
	sentences := trees(t, "(TOP (S (VP (VB Go) (NP (NN home))) (. !)))\n(TOP (S (VP (VB Go))))\n(TOP (UH Oh))\n(TOP (S (VB Go) (NP (NN home) (. !))))")
	for _, c := range []Config{tiny(SpanCRF(model.Quick), "tag-embedding=0"), tiny(LocalSpan(model.Quick), "tag-embedding=0"), tiny(PCFG(model.Quick), "")} {
		m, l := start(t, c, sentences)
		goldLoss := 0.0
		for i, a := range must(m.Explain(sentences, 100_000)) {
			total, marginals := 0.0, map[corpus.Span]float64{}
			for _, tree := range a.Trees {
				if total += tree.Probability; tree.Brackets == sentences[i].Tree.String() {
					goldLoss -= math.Log(tree.Probability)
				}
			}
			var sums reading
			for _, tree := range must(m.decode(m.items(sentences[i:i+1]), 100_000))[0].trees {
				for _, phrase := range tree.phrases {
					sums.mark(phrase, math.Exp(tree.logP))
				}
				marginals = sums.marginals
			}
			if leaks := c.Loss == model.WLL && len(a.Words) > 2; leaks != (math.Abs(total-1) > 1e-6) {
				t.Errorf("%s: the trees of %q have the probability %v", c.Name(), a.Words, total)
			}
			for _, span := range a.Spans {
				if c.Loss != model.WLL && math.Abs(span.Probability-marginals[span.Span]) > 1e-5 {
					t.Errorf("%s: got %+v, want %v", c.Name(), span, marginals[span.Span])
				}
			}
		}
		if got := must(l.Step(l.Batches(48, nil)[0], 0, nil)); math.Abs(got-goldLoss) > 1e-3 || got == 0 {
			t.Errorf("%s: the loss is %v, and the gold trees' probabilities give %v", c.Name(), got, goldLoss)
		}
	}
}

// checkSlopes compares the largest of a gradient's numbers, and some others, with finite differences.
func checkSlopes(t *testing.T, name string, values, gradient []float32, f func() float64) {
	t.Helper()
	var order []int
	for i, g := range gradient {
		if g != 0 {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(gradient[b]*gradient[b], gradient[a]*gradient[a]) })
	if len(order) < 40 {
		t.Fatalf("%s: only %d numbers have a gradient", name, len(order))
	}
	for rank := 0; rank < len(order); rank += 1 + rank/4 {
		const h = 1e-3
		i := order[rank]
		old := values[i]
		values[i] = old + h
		above := f()
		values[i] = old - h
		below := f()
		if values[i] = old; math.Abs((above-below)/(2*h)-float64(gradient[i])) > 5e-3 {
			t.Errorf("%s: number %d has the gradient %v, and finite differences give %v", name, i, gradient[i], (above-below)/(2*h))
		}
	}
}

func TestGradientsEqualFiniteDifferences(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func(values []float32) []float32 {
		nn.Uniform(0.5)(values, rng)
		return values
	}
	batch := func(c Config) (*Model, *nn.Batch, []item) {
		m, l := start(t, c, toy(t, 40))
		grid := l.Batches(48, nil)[0]
		must(0, m.prepare(grid, l.training, true))
		return m, nn.NewBatch(grid, l.examples, nil), l.training
	}
	for _, loss := range []string{"loss=sll", "loss=hinge"} {
		m, b, items := batch(tiny(Durrett2015(model.Quick), loss))
		o := m.rules
		values := random(make([]float32, (3*b.Cells()+o.rows())*o.dense.size))
		random(o.sparse.weights)
		gradient := make([]float32, len(values))
		must(o.objective(b, items, values, gradient))
		sparse := slices.Clone(o.sparse.gradient)
		f := func() float64 { return must(o.objective(b, items, values, make([]float32, len(values)))) }
		checkSlopes(t, "dense, "+loss, values, gradient, f)
		checkSlopes(t, "sparse, "+loss, o.sparse.weights, sparse, f)
	}

	m, b, items := batch(tiny(Socher2013(model.Quick), "siblings=0"))
	o := m.output.(*vectorsOutput)
	values := random(make([]float32, b.Cells()*o.size+(1+len(o.matrix))*o.stride()))
	for i := range values {
		values[i] *= 3 // so that the vectors overrule the PCFG
	}
	gradient := make([]float32, len(values))
	o.hingeLoss(b, items, values, gradient)
	checkSlopes(t, "vectors", values, gradient, func() float64 { return o.hingeLoss(b, items, values, make([]float32, len(values))) })
}

func TestOneWordTreesChainsAndStrangeTagsTrainAndParse(t *testing.T) {
	sentences := trees(t, awkward)
	for _, c := range []Config{tiny(PCFG(model.Quick), ""), tiny(Hall2014(model.Quick), "epochs=5 common=1")} {
		m, l := start(t, c, sentences)
		must(train.Loop{Schedule: c.Schedule}.Fit(t.Context(), l))
		for i, s := range must(m.Predict(sentences)) {
			if s.Tree.String() != sentences[i].Tree.String() && (i > 2 || c.Sparse) {
				t.Errorf("%s parses %v as %v", c.Name(), sentences[i].Tree, s.Tree)
			}
		}
		if !strings.HasSuffix(m.Run.Notes[1], "oracle F1 of 100.00.") || len(m.Notes()) > 0 {
			t.Errorf("%s has the notes %q and %q", c.Name(), m.Run.Notes, m.Notes())
		}
		strange := trees(t, "(TOP (X (XX a) (DT the) (NN owl) (DT the)))")
		if got := must(m.Predict(strange))[0].Tree.String(); got != "(TOP (XX a) (NP (DT the) (NN owl)) (DT the))" || len(m.Notes()) != 1 {
			t.Errorf("%s gives %s, with the notes %q", c.Name(), got, m.Notes())
		}
	}
}

func TestPruningLowersTheOracle(t *testing.T) {
	sentences := toy(t, 200)
	all, _ := start(t, tiny(PCFG(model.Quick), ""), sentences)
	few, _ := start(t, tiny(PCFG(model.Quick), "prune=0.1"), sentences)
	if !strings.HasSuffix(all.Run.Notes[1], " 100.00.") || !strings.Contains(few.Run.Notes[1], "oracle F1 of 9") {
		t.Errorf("got %q and %q", all.Run.Notes[1], few.Run.Notes[1])
	}
}

func TestSparseTrainingResumesExactly(t *testing.T) {
	sentences, c := toy(t, 40), tiny(Hall2014(model.Quick), "")
	_, whole := start(t, c, sentences)
	_, resumed := start(t, c, sentences)
	grid := whole.Batches(96, nil)[0]
	must(whole.Step(grid, 0.01, nil))
	must(0, resumed.Restore(must(whole.Weights()), must(whole.Moments())))
	must(whole.Step(grid, 0.01, nil))
	must(resumed.Step(grid, 0.01, nil))
	if !reflect.DeepEqual(must(whole.Weights()), must(resumed.Weights())) {
		t.Error("the weights differ")
	}
}

// With all weights 0 every choice is uniform, so a tree's score counts its actions and words, whatever it shares with others.
func TestAnRNNGScoresEachActionAndWordOnce(t *testing.T) {
	sentences := toy(t, 120) // more than one script holds
	for _, compose := range []string{"compose=true", "compose=false"} {
		m, l := start(t, tiny(RNNG(model.Quick), compose), sentences)
		g := m.output.(*rnngOutput).grammar
		var list []numberedTree
		for i, s := range sentences {
			list = append(list, numberedTree{i, s.Tree}, numberedTree{i, treeOf(phrasesOf(s.Tree)[1:], &s)})
		}
		together := must(g.score(list))
		if alone := must(g.score(list[7:8])); math.Abs(alone[0]-together[7]) > 1e-3 {
			t.Errorf("%s: a tree scores %v alone and %v among others", compose, alone[0], together[7])
		}
		weights := must(l.Weights())
		for _, array := range weights {
			clear(array.Values)
		}
		must(0, l.Restore(weights, nil))
		for i, got := range must(g.score(list)) {
			words := float64(len(list[i].Leaves()))
			actions := 2*float64(strings.Count(list[i].String(), "(")) - words
			if want := -actions*math.Log(float64(g.reduce()+1)) - words*math.Log(float64(len(g.words.Symbols()))); math.Abs(got-want) > 1e-3 {
				t.Fatalf("%s: %v scores %v, want %v", compose, list[i].Tree, got, want)
			}
		}
	}
}

func TestWhatCannotWorkIsRefused(t *testing.T) {
	refused := func(c Config, on corpus.Corpus, want string) {
		t.Helper()
		if _, _, err := c.Start(t.Context(), &on, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	sentences := trees(t, awkward)
	for settings, want := range map[string]string{
		"sparse=false dense=false": "nothing scores the rules",
		"loss=wll":                 "needs output=spans",
		"tags=none":                "terminals are tags",
		"output=spans":             "needs output=rules",
		"output=pcfg":              "only counts rules",
		"reranker=rnng":            "needs output=spans",
		"reranker=vectors":         "needs output=pcfg",
		"features=pos":             "the setting tags",
	} {
		refused(tiny(Durrett2015(model.Quick), settings), corpus.Corpus{Task: corpus.Constituency, Train: sentences}, want)
	}
	c := PCFG(model.Quick)
	refused(c, corpus.Corpus{Task: corpus.POS, Train: sentences}, "not pos")
	refused(c, corpus.Corpus{Task: corpus.Constituency, Train: sentences[:1]}, "no phrase")
	refused(c, corpus.Corpus{Task: corpus.Constituency, Train: append(sentences[:2:2], corpus.Sentence{Words: []string{"Hi"}})}, "sentence 3 has no tree")
}
