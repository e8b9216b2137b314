package head

import (
	"slices"

	"github.com/trellis/trellis/lib/guess"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/task"
	"github.com/trellis/trellis/lib/transition"
)

// Treebank is the settings that every head for dependencies has.
type Treebank struct {
	Tags            guess.Tags `of:"predicted gold none" help:"the parts of speech that it reads: its own tagger's, jackknifed in training; the file's UPOS and XPOS; or none"`
	Nonprojective   Crossing   `of:"lift skip" when:"head!=graph|decoder=eisner" help:"what a projective loss does with a training tree whose arcs cross"`
	SkipPunctuation bool       `set:"skip-punctuation" help:"leave punctuation out of the dev and test scores, as the lectures' papers do"`
}

// Crossing names what to do with a non-projective training tree.
type Crossing string

// The choices. Dev and test trees always stay as they are.
const (
	Lift Crossing = "lift" // move crossing arcs up the tree until none crosses
	Skip Crossing = "skip"
)

var usualTreebank = Treebank{Tags: guess.PredictedTags, Nonprojective: Lift}

// longestForArcs is the most words in a sentence. Arcs need n² scores.
const longestForArcs = 3000

// learn gives the model its task and its tagger, and declares the relations.
func (t Treebank) learn(b *model.Builder, reach task.Reach, axes ...relationAxis) transition.Relations {
	reach.Skip = t.Nonprojective == Skip
	if b.Corpus != nil {
		trees, notes, err := reach.Learnable(b.Training())
		b.Check(err)
		b.Note(notes...)
		b.Gold = trees
	}
	b.Limit(reach.Longest, "split it")
	b.Learn(task.Dependencies{SkipPunctuation: t.SkipPunctuation}, guess.ForParser(b, t.Tags, b.Gold))
	if t.SkipPunctuation {
		b.Note("Its scores leave out punctuation.")
	}
	seen := task.Relations(b.Gold)
	arcs := b.OpenVocabulary("relations", func() []string { return seen.Arcs })
	roots := b.OpenVocabulary("roots", func() []string { return seen.Roots })
	saved := transition.Relations{Arcs: arcs.Inherited(), Roots: roots.Inherited()}
	all := transition.Relations{Arcs: arcs.Symbols(), Roots: roots.Symbols()}
	for _, names := range axes {
		b.Axis(names(saved), names(all))
	}
	return all
}

// A relationAxis names the indices of weights that grow with the relations in fine-tuning.
type relationAxis func(r transition.Relations) []string

// graphAxis is the relations between words, and then those of the root.
func graphAxis(r transition.Relations) []string {
	return slices.Concat(r.Arcs, prefixed("root ", r.Roots))
}

// actionAxis is the actions of either transition system.
func actionAxis(r transition.Relations) []string {
	return slices.Concat([]string{"shift"}, prefixed("left ", r.Arcs), prefixed("right ", r.Arcs), prefixed("end ", r.Roots))
}

// lastActionAxis starts with there being no action yet.
func lastActionAxis(r transition.Relations) []string { return append([]string{""}, actionAxis(r)...) }

// subtreeAxis starts with a subtree's having no relation yet.
func subtreeAxis(r transition.Relations) []string { return append([]string{""}, r.Arcs...) }

func prefixed(prefix string, names []string) (all []string) {
	for _, name := range names {
		all = append(all, prefix+name)
	}
	return all
}
