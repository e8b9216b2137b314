package head

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/lib/archive"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/scorer"
	"github.com/trellis/trellis/lib/train"
)

// An Ensemble is greedy stack-LSTM parsers whose votes are distilled into the costs of a hinge loss (Kuncoro et al. 2016).
type Ensemble struct {
	Members int `min:"0" max:"100" help:"distil the votes of this many stack-LSTM parsers into the costs of arcs"`
	Steps   int `set:"member-steps" min:"0" when:"members!=0" help:"the steps that each of those members trains for"`
}

// votes are the heads that each member of an ensemble gives one sentence.
type votes [][]int

// shares gives, for the root and each word, the share of members that take it for the head of that word.
func (v votes) shares(word int) []float64 {
	share := make([]float64, len(v[0])+1)
	for _, heads := range v {
		share[heads[word]] += 1 / float64(len(v))
	}
	return share
}

// discount turns the Hamming costs of arcs, [head][dependent], into the paper's. With π the share of members that do
// not vote for an arc, a wrong arc costs max(0, π(arc) - π(the gold arc into the same word)).
func (v votes) discount(cost []float64, gold []int) {
	n := len(gold)
	for word, right := range gold {
		share := v.shares(word)
		for head := range share {
			cost[head*(n+1)+word+1] = max(0, share[right]-share[head])
		}
	}
}

// member is the recipe of each. It reads what the model being built reads of a word out of context.
func (e Ensemble) member(b *model.Builder) model.Recipe {
	member := b.Recipe
	member.Groups = nil
	b.Check(member.Adopt(result.Setting{Key: "encoder", Value: "none"}))
	stack := scorer.UsualStackLSTM(member.Profile)
	stack.Hidden = 64
	parser := UsualArcStandard(stack)
	parser.Treebank.Tags = guess.GoldTags // The examples already have the tags to read.
	if len(b.TagSets) == 0 {
		parser.Treebank.Tags = guess.NoTags
	}
	member.Head = parser
	member.Schedule = train.Schedule{Steps: e.Steps, Batch: member.Batch, Rate: model.Pick(member.Profile, 0.006, 0.004, 0.002)}
	return member
}

// consult gives the votes on each training example. They are jackknifed: each half of the sentences is parsed by
// members that trained on the other half.
func (e Ensemble) consult(b *model.Builder) []votes {
	if len(b.Examples) < 2 || e.Steps == 0 {
		b.Refuse("an ensemble needs two training sentences or more, and member-steps above 0")
	}
	var sentences []corpus.Sentence
	for _, example := range b.Examples {
		sentences = append(sentences, *example.Sentence)
	}
	halves := [][]corpus.Sentence{sentences[:len(sentences)/2], sentences[len(sentences)/2:]}
	member := e.member(b)
	all := make([]votes, len(sentences))
	for i := range 2 * e.Members {
		held := i % 2
		fmt.Fprintf(b.Log, "  ensemble member %d of %d, on half %d of the training set\n", i/2+1, e.Members, held+1)
		member.Seed = b.Recipe.Seed<<16 + uint64(i)
		heads, err := vote(b, member, halves[1-held], halves[held])
		if err != nil {
			b.Refuse("ensemble member %d: %w", i/2+1, err)
		}
		for j, own := range heads {
			j += held * len(halves[0])
			all[j] = append(all[j], own)
		}
	}
	b.Note(describeVotes(all, sentences))
	return all
}

// favourite is the head of a word that has the most votes. Among equals it is the earliest member's.
func (v votes) favourite(word int) int {
	share := v.shares(word)
	favourite := v[0][word]
	for _, heads := range v {
		if share[heads[word]] > share[favourite] {
			favourite = heads[word]
		}
	}
	return favourite
}

// describeVotes says how good the teachers are, which limits what their student can gain.
func describeVotes(all []votes, sentences []corpus.Sentence) string {
	var words, alone, together float64
	for i, v := range all {
		for word, gold := range sentences[i].Heads {
			if gold == corpus.UnknownHead {
				continue
			}
			words++
			if v.favourite(word) == gold {
				together++
			}
			alone += v.shares(word)[gold]
		}
	}
	return fmt.Sprintf("On training sentences that they did not learn from, the members find %.2f%% of the heads alone, and %.2f%% by vote.",
		100*alone/words, 100*together/words)
}

// vote trains one member and parses the held sentences. The answer stays in the cache, so that an interrupted run
// need not train that member again.
func vote(b *model.Builder, member model.Recipe, training, held []corpus.Sentence) ([][]int, error) {
	data := &corpus.Corpus{Task: corpus.Dependency, Train: training, Dev: held[:min(len(held), 100)], Test: held}
	identity, err := member.Identity()
	if err != nil {
		return nil, err
	}
	path, err := cache.Path("votes", fmt.Sprintf("%x.zip", sha256.Sum256([]byte(identity+data.Hash()+trellis.Fingerprint()))))
	if err != nil {
		return nil, err
	}
	if heads, _, err := archive.Read[[][]int](path); !errors.Is(err, fs.ErrNotExist) {
		return heads, err
	}
	m, learner, err := member.Start(b.Context, data, b.Log)
	if err != nil {
		return nil, err
	}
	if _, err := (train.Loop{Schedule: member.Schedule, Seed: member.Seed}).Fit(b.Context, learner); err != nil {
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
