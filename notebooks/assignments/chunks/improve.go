package chunks

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/classroom/trial"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/loss"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/xla"
)

// Improves trains a chunker with the encoder on a corpus of the catalogue, under the library's own SLL. It passes if the
// chunker closes that share of the gap between the baseline's F1 and 100. The baseline is that of CoNLL-2000: each word
// gets the commonest tag of its part of speech. So the target moves with the difficulty of the test.
//
// The test is the dev set, or the blind files if any are named. Their lines hold a word, its part of speech and its tag.
func Improves(encoder Encoder, corpusName string, share float64, blind ...string) trial.Suite {
	return func(trying func(string)) (result trial.Result, err error) {
		var c *corpus.Corpus
		var test []corpus.Sentence
		if err := trial.Guard(func() error {
			c = data.MustFor(corpusName, corpus.Chunk)
			for _, path := range blind {
				columns := []corpus.Column{corpus.WordColumn, corpus.POSColumn, corpus.ChunkColumn}
				test = append(test, must(corpus.ReadFile(path, corpus.Options{Task: corpus.Chunk, Columns: columns})).Sentences...)
			}
			_, err := xla.Open()
			return err
		}); err != nil {
			return result, errors.Join(trial.ErrMachine, err)
		}
		where := "the blind file"
		if test == nil {
			test, where = c.Dev, "the dev set"
		}
		trying("training a chunker on " + c.Name + ".")
		err = trial.Guard(func() error {
			f1, base := score(test, fit("", c, encoder, librarySLL).Predict(test)).F1, score(test, baseline(c.Train, test)).F1
			target := base + share*(100-base)
			result = trial.Result{Score: &f1, Summary: fmt.Sprintf("F1 is %.2f on %s. The baseline gets %.2f, so the target is %.2f.", f1, where, base, target)}
			if f1 < target {
				return errors.New(result.Summary)
			}
			return nil
		})
		return result, err
	}
}

func librarySLL(p *nn.Pass, scores, moves, gold *graph.Node) *graph.Node {
	zeros := graph.ZerosLike(graph.ReduceSum(moves, 0))
	return loss.SLL(loss.Chain{Sequences: p.Sequences, Emissions: scores, Transitions: moves, Start: zeros, Stop: zeros}, gold)
}

func baseline(training, test []corpus.Sentence) (predicted []corpus.Sentence) {
	counts, commonest := map[[2]string]int{}, map[string]string{}
	for _, s := range training {
		for i, tag := range corpus.IOB2.Tags(s.Chunks, len(s.Words)) {
			pos := s.POS[i]
			if counts[[2]string{pos, tag}]++; counts[[2]string{pos, tag}] > counts[[2]string{pos, commonest[pos]}] {
				commonest[pos] = tag
			}
		}
	}
	for _, s := range test {
		var tags []string
		for _, pos := range s.POS {
			tags = append(tags, cmp.Or(commonest[pos], "O"))
		}
		s.Chunks, _ = corpus.Spans(tags)
		predicted = append(predicted, s)
	}
	return predicted
}
