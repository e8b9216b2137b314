package model

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A Recipe describes a model, and how to train it.
type Recipe struct {
	Preset  string  `set:"-"` // the name of the preset that it started from, or any name of your own
	Profile Profile `set:"-"`
	Seed    uint64  `set:"-"`

	Encoder Encoder `set:"encoder" optional:"" help:"what turns the words into vectors"`
	Head    Head    `set:"head" also:"output system" help:"the structure that is predicted, with its scorer and its decoder"`

	train.Schedule
	Optimiser
	Groups []Group `set:"-"`

	// Variants are other heads of the preset's paper. Set starts from one of these when it is asked for its kind.
	Variants []Head `set:"-"`

	base  *base // see Model.FineTune
	asked []result.Setting
	err   error // of With or Using
}

// An Optimiser is the settings of Adam, besides its rate.
type Optimiser struct {
	Clip  float64 `set:"clip" min:"0" help:"the largest norm of the gradient, a token; 0 for no limit"`
	Decay float64 `set:"decay" min:"0" help:"weight decay"`
	Beta2 float64 `set:"beta2" min:"0.01" max:"0.99999" help:"how slowly Adam forgets the size of gradients"`
}

// defaults fill in what a recipe leaves out.
var defaults = Recipe{
	Schedule:  train.Schedule{Steps: 1500, Batch: 768, Rate: 0.004},
	Optimiser: Optimiser{Beta2: 0.999},
}

// A Profile is how much time a run may take. It counts steps, not seconds, so that a seed repeats.
type Profile string

// The profiles.
const (
	Quick    Profile = "quick"    // a lesson's run: under a minute on two cores
	Standard Profile = "standard" // what the recorded tables use: some minutes
	Paper    Profile = "paper"    // the published sizes, for a GPU
)

// ParseProfile returns the profile of that name.
func ParseProfile(name string) (Profile, error) {
	if p := Profile(name); p == Quick || p == Standard || p == Paper {
		return p, nil
	}
	return "", fmt.Errorf("there is no profile %q: use quick, standard or paper", name)
}

// Pick is the one of three values that belongs to the profile.
func Pick[T any](p Profile, quick, standard, paper T) T {
	switch p {
	case Quick:
		return quick
	case Paper:
		return paper
	default:
		return standard
	}
}

// With is r under another loss.
func (r Recipe) With(loss Loss) Recipe {
	root := r.tree()
	err := root.setLoss(loss)
	r = root.recipe()
	if err == nil {
		r.asked = append(slices.Clip(r.asked), result.Setting{Key: "loss", Value: root.find("loss").text()})
	}
	r.err = cmp.Or(r.err, err)
	return r
}

// Using is r with settings such as "hidden=200" or "encoder=gru". Training reports a mistake in them.
func (r Recipe) Using(settings ...string) Recipe {
	err := r.Set(settings...)
	r.err = cmp.Or(r.err, err)
	return r
}

// Complete is r with defaults for all that it leaves out.
func (r Recipe) Complete() Recipe { return r.tree().recipe() }

// Err is the first mistake in the recipe's settings, or in what With and Using were given.
func (r Recipe) Err() error {
	_, err := r.grow()
	return err
}

// Asked lists all that Set, With and Using were given, in order, whether or not it was refused.
func (r Recipe) Asked() []result.Setting { return r.asked }

// Layer is the annotation that the recipe's head learns, or "" if it takes that of its corpus.
func (r Recipe) Layer() corpus.Task {
	if r.Head == nil {
		return ""
	}
	return r.Head.Layer()
}

// Files lists the files other than the corpus that training reads, and fetches them if need be.
func (r Recipe) Files(ctx context.Context, log io.Writer) (files []string, err error) {
	root, err := r.grow()
	if err != nil || r.base != nil { // A saved model holds what it took from its files.
		return nil, err
	}
	unread := slices.DeleteFunc(slices.Collect(root.all()), func(n *node) bool { return !n.isSetting() || n.isRead() })
	for _, setting := range unread {
		setting.value.SetZero()
	}
	for n := range root.all() {
		if reader, ok := partAs[FileReader](n); ok && n != root && n.isRead() {
			own, err := reader.Files(ctx, log)
			if err != nil {
				return nil, err
			}
			files = append(files, own...)
		}
	}
	return files, nil
}
