package depparser

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model/input"
	"github.com/trellis/trellis/lib/train"
)

// votes are the heads that each member of an ensemble gives one sentence.
type votes [][]int

// discount turns the Hamming costs of arcs, [head][dependent], into those of Kuncoro et al. (2016). With π the share of
// members that do not vote for an arc, a wrong arc costs max(0, π(arc) - π(the gold arc into the same word)).
func (v votes) discount(cost []float64, gold []int) {
	n := len(gold)
	for word, right := range gold {
		share := make([]float64, n+1)
		for _, heads := range v {
			share[heads[word]] += 1 / float64(len(v))
		}
		for head := range share {
			cost[head*(n+1)+word+1] = max(0, share[right]-share[head])
		}
	}
}

// consult gives the votes on each training sentence. They are jackknifed: each half of the sentences is parsed by
// members that trained on the other half.
func (b builder) consult(ctx context.Context, tagged []corpus.Sentence, log io.Writer) ([]votes, error) {
	if len(tagged) < 2 {
		return nil, errors.New("an ensemble needs two training sentences or more")
	}
	member := StackLSTM(b.Profile)
	member.Words, member.Steps, member.Batch, member.Hidden = b.Words, b.Teaching, b.Batch, min(b.Hidden, 64)
	if member.Tags = input.GoldTags; b.Tags == input.NoTags { // The sentences already have the tags to read.
		member.Tags = input.NoTags
	}
	halves := [][]corpus.Sentence{tagged[:len(tagged)/2], tagged[len(tagged)/2:]}
	all := make([]votes, len(tagged))
	for i := range 2 * b.Members {
		fmt.Fprintf(log, "  ensemble member %d of %d, on half %d of the training set\n", i/2+1, b.Members, i%2+1)
		member.Seed = b.Seed<<16 + uint64(i)
		heads, err := member.vote(ctx, halves[1-i%2], halves[i%2], log)
		if err != nil {
			return nil, fmt.Errorf("ensemble member %d: %w", i/2+1, err)
		}
		for j, own := range heads {
			j += i % 2 * len(halves[0])
			all[j] = append(all[j], own)
		}
	}
	return all, nil
}

// vote trains one member and parses the held sentences. The answer stays in the cache, so that an interrupted run
// need not train that member again.
func (c Config) vote(ctx context.Context, training, held []corpus.Sentence, log io.Writer) ([][]int, error) {
	data := &corpus.Corpus{Task: corpus.Dependency, Train: training, Dev: held[:min(len(held), 100)], Test: held}
	path, err := cache.Path("votes", fmt.Sprintf("%x.zip", sha256.Sum256(fmt.Append(nil, c.Seed, c.Settings(), data.Hash(), trellis.Fingerprint()))))
	if err != nil {
		return nil, err
	}
	if heads, _, err := archive.Read[[][]int](path); !errors.Is(err, fs.ErrNotExist) {
		return heads, err
	}
	m, learner, err := c.Start(ctx, data, log)
	if err != nil {
		return nil, err
	}
	if _, err := (train.Loop{Schedule: c.Schedule, Seed: c.Seed}).Fit(ctx, learner); err != nil {
		return nil, err
	}
	parsed, err := m.Predict(held)
	if err != nil {
		return nil, err
	}
	heads := make([][]int, len(parsed))
	for i, s := range parsed {
		heads[i] = s.Heads
	}
	return heads, archive.Write(path, heads, train.State{})
}
