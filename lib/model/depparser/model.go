package depparser

import (
	"fmt"
	"sync/atomic"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/metric"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/transition"
)

// A Model is a dependency parser.
type Model struct {
	Run result.Run // how it was trained, and what it scored

	config         Config
	network        *nn.Network
	tagger         *input.Tagger
	output         output
	parsed, broken atomic.Int64 // sentences so far under the greedy decoder, and those whose heads were no tree
}

// An output is the top of a parser: its scorer, with the loss and the decoder of its system.
type output interface {
	// learn takes one step towards the trees of the batch's examples.
	learn(adam *nn.Adam, b *nn.Batch, rate float64, pretraining bool) (float64, error)
	// decode parses the example at each of the batch's Places. With k = 0 it gives only heads and relations;
	// with k = 1 their probabilities too; with more, that many trees.
	decode(b *nn.Batch, k int) ([]result.Analysis, error)
}

// Record is the run that made the model.
func (m *Model) Record() *result.Run { return &m.Run }

// State is the model's vocabularies and weights, those of its tagger included.
func (m *Model) State() (train.State, error) { return m.network.State() }

// Notes count the sentences so far whose gold tags were missing, and those in which greedy heads made no tree.
func (m *Model) Notes() []string {
	notes := m.tagger.Notes()
	if parsed := m.parsed.Load(); parsed > 0 {
		notes = append(notes, fmt.Sprintf("sentences whose greedy heads are no tree with one root: %d of %d", m.broken.Load(), parsed))
	}
	return notes
}

// Predict returns copies of the sentences with heads and relations. Those without parts of speech get the tagger's.
func (m *Model) Predict(sentences []corpus.Sentence) ([]corpus.Sentence, error) {
	predicted := m.tagger.Tag(sentences)
	analyses, err := m.decode(predicted, 0)
	if err != nil {
		return nil, err
	}
	for i, given := range sentences {
		s := &predicted[i]
		s.Heads, s.Relations = analyses[i].Heads, analyses[i].Relations
		if given.POS != nil {
			s.POS = given.POS
		}
		if given.XPOS != nil {
			s.XPOS = given.XPOS
		}
	}
	return predicted, nil
}

// Score compares the model's trees with the sentences' own. Subtypes of relations do not count, and
// punctuation does unless SkipPunctuation is set.
func (m *Model) Score(gold []corpus.Sentence) (metric.Tally, error) {
	predicted, err := m.Predict(gold)
	if err != nil {
		return metric.Tally{}, err
	}
	return metric.Scorer{Task: corpus.Dependency, SkipPunctuation: m.config.SkipPunctuation}.Compare(gold, predicted)
}

// Explain is Predict with probabilities, and with the k best trees if k > 1.
//
// A graph-based parser's probabilities are exact, and are of unlabelled trees. A transition-based parser's come from
// the action sequences of a wide beam.
func (m *Model) Explain(sentences []corpus.Sentence, k int) ([]result.Analysis, error) {
	if err := model.CheckAnswers(k); err != nil {
		return nil, err
	}
	return m.decode(m.tagger.Tag(sentences), max(k, 1))
}

// Analyse tokenises one sentence and explains it. It is meant for notebooks, so it panics where Explain would return an error.
func (m *Model) Analyse(text string) result.Dependencies {
	analyses, err := m.Explain([]corpus.Sentence{{Words: corpus.Tokenise(text)}}, 1)
	if err != nil {
		panic(err)
	}
	return analyses[0].Dependencies()
}

// Search tokenises one sentence, and gives the steps that a transition-based parser chooses and the beam that it kept
// on the way. It is meant for notebooks, so it panics on an error, as it does for a graph-based parser.
func (m *Model) Search(text string) (result.Derivation, result.Beam) {
	o, searches := m.output.(*searchOutput)
	if !searches {
		panic(m.Run.Name + " is graph-based, so it takes no steps")
	}
	examples := nn.Examples(m.tagger.Tag([]corpus.Sentence{{Words: corpus.Tokenise(text)}}))
	steps, beam, err := o.trace(nn.NewBatch(train.Pack(nn.Lengths(examples), 1, nil)[0], examples, nil))
	if err != nil {
		panic(err)
	}
	return steps, beam
}

func (m *Model) decode(tagged []corpus.Sentence, k int) ([]result.Analysis, error) {
	analyses, examples := make([]result.Analysis, len(tagged)), nn.Examples(tagged)
	for i, s := range tagged {
		if len(s.Words) > m.config.longest() {
			return nil, fmt.Errorf("%s has %d words, and this parser takes at most %d: split it", model.Where(s, i+1), len(s.Words), m.config.longest())
		}
		a := &analyses[i] // An empty sentence has one tree, the empty one.
		a.Words, a.Heads, a.Relations, a.Probability = []string{}, []int{}, []string{}, 1
	}
	err := nn.InBatches(examples, func(b *nn.Batch) error {
		decoded, err := m.output.decode(b, k)
		if err != nil {
			return err
		}
		for i, place := range b.Places {
			a := &analyses[place.Example]
			*a = decoded[i]
			a.Words, a.POS = tagged[place.Example].Words, tagged[place.Example].POS
			m.countBroken(a.Heads)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return analyses, nil
}

func (m *Model) countBroken(heads []int) {
	if m.config.System == GraphBased && m.config.Decoder == Greedy {
		m.parsed.Add(1)
		if _, _, err := transition.Lift(heads); err != nil {
			m.broken.Add(1)
		}
	}
}
