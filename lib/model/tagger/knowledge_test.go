package tagger

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

func file(t *testing.T, content string) string {
	path := filepath.Join(t.TempDir(), "file.txt")
	must(0, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// sightings are sentences in which nothing but the name tells its class. Each of names is a class, a space and a name.
func sightings(names ...string) (sentences []corpus.Sentence) {
	for _, entry := range names {
		words := strings.Fields(entry)
		sentences = append(sentences, corpus.Sentence{
			Words: slices.Concat([]string{"see"}, words[1:], []string{"now"}), Entities: []corpus.Span{{Start: 1, End: len(words), Label: words[0]}},
		})
	}
	return sentences
}

func fitted(t *testing.T, c Config, sentences []corpus.Sentence) *Model {
	c.Epochs, c.Batch, c.Patience, c.Rate, c.SparseDropout, c.InputDropout = 30, 48, 0, 0.2, 0, 0
	m, learner := start(t, c, &corpus.Corpus{Task: corpus.NER, Train: sentences})
	must(train.Loop{Schedule: c.Schedule}.Fit(t.Context(), learner))
	return m
}

func TestEachIdeaClassesNamesThatTrainingLacks(t *testing.T) {
	text := file(t, strings.Repeat("We flew to Oslo today .\nWe flew to Lima today .\nAsk Mira why .\nAsk Omar why .\n", 30))
	alike := file(t, strings.Repeat("Ask Oslo why .\nAsk Lima why .\nAsk Mira why .\nAsk Omar why .\n", 30))
	names := file(t, "LOC Oslo\nLOC Lima\nPER Mira\nPER Omar\n")
	lin, passos, luo := Lin2009(model.Quick), Passos2014(model.Quick), Luo2015(model.Quick)
	lin.Text, lin.Clusters, lin.Templates = text, model.List{"64"}, model.List{"lower[0]", "clusters"}
	passos.Text, passos.Gazetteer, passos.Templates, passos.Stacked = alike, names, model.List{"lower[0]"}, false
	luo.Gazetteer, luo.Templates = file(t, "LOC Port Oslo\nLOC Port Lima\nPER Mira Novak\nPER Omar Silva\n"), model.List{"lower[0]"}
	for _, c := range []Config{lin.With(model.WLL), passos.With(model.WLL), luo} { // WLL compiles sooner.
		m := fitted(t, c, sightings("LOC Oslo", "PER Mira"))
		unseen := sightings("LOC Lima", "PER Omar")
		if scores := must(m.Score(unseen)).Scores(); scores.F1 != 100 {
			t.Errorf("%s: got %v", c.Name(), scores)
		}
		if link := must(m.Explain(unseen, 1))[1].Spans[0].Link; c.Linking && (link.Name != "Omar Silva" || link.Probability < 0.5) {
			t.Errorf("Omar has the link %+v", link)
		}
	}
}

func randomise(learner train.Learner) {
	weights, rng := must(learner.Weights()), rand.New(rand.NewPCG(1, 1))
	for _, array := range weights {
		for i := range array.Values {
			array.Values[i] = float32(0.5 * rng.NormFloat64())
		}
	}
	must(0, learner.Restore(weights, nil))
}

// The graph adds log(1 + Σ exp(link)) to a segment, and the host says exp(link) / (1 + Σ exp(link)) of one link.
func TestLinksAreSummedOutInTheGraphAsOnTheHost(t *testing.T) {
	c := Luo2015(model.Quick)
	c.Gazetteer = file(t, "LOC New York\nPER Mira Novak\n")
	m, learner := start(t, c, tiny())
	randomise(learner)
	l, words := m.output.(*segmentsOutput).links, tiny().Train[0].Words
	b := nn.Alone(nn.Example{Sentence: &tiny().Train[0]}, l, nil)
	gains := must(m.network.Computation(func(p *nn.Pass) []*graph.Node { return []*graph.Node{l.Encode(p)} }).Values(b))[0]
	linked := 0
	for i, gain := range gains {
		label, start := i%l.size, i/l.size/l.longest
		span := corpus.Span{Start: start, End: start + 1 + i/l.size%l.longest}
		if span.End > len(words) {
			continue
		}
		candidates := len(l.linker.Candidates(strings.Join(words[span.Start:span.End], " ")))
		if (gain > 0) != (candidates > 0 && label != l.outside) {
			t.Errorf("%v with the label %d gains %v", span, label, gain)
		}
		if link := l.best(words, span, label); link != (result.Link{}) && label != l.outside {
			if linked++; math.Abs(link.Probability-(1-math.Exp(-float64(gain)))) > 1e-5 {
				t.Errorf("%v gains %v, with the link %+v", span, gain, link)
			}
		}
	}
	if linked == 0 {
		t.Error("nothing was linked")
	}
}

func TestTheSecondChainReadsTheFirst(t *testing.T) {
	c := LinearCRF(model.Quick).With(model.WLL)
	c.Stacked = true
	m := fitted(t, c, tiny().Train)
	first := m.output.(*chainOutput).stack.first
	b := nn.NewBatch(train.Pack([]int{4}, 48, nil)[0], nn.Examples(tiny().Train), nil)
	if tags := must(first.decode(b, 0))[0].Tags; !slices.Equal(tags, []string{"S-PER", "O", "B-LOC", "E-LOC"}) {
		t.Errorf("the first chain has learned %v", tags)
	}
	before := must(m.Explain(tiny().Train, 1))[0].Marginals[0][0] // of O for Mira
	adam := nn.NewAdam(m.network)
	weights := must(adam.Weights())
	clear(weights[slices.IndexFunc(weights, func(a train.Array) bool { return a.Name == "first.sparse" })].Values)
	must(0, adam.Restore(weights, nil))
	if after := must(m.Explain(tiny().Train, 1))[0].Marginals[0][0]; after <= before {
		t.Errorf("with the first chain erased, the second's doubt goes from %v to %v", before, after)
	}
}
