package model

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/nn"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
)

// A base is the model that a recipe goes on from.
type base struct {
	run   result.Run
	state train.State
	hash  string // of the state
}

// FineTune is the recipe that goes on training from m, which it leaves as it is:
//
//	mine := store.Train(m.FineTune().Using("epochs=20"), myCorpus)
//
// The new model starts with all of m's weights, words and labels, and adds those of its corpus. A new word starts with
// the vector of unknown words. Settings that shape the weights, such as hidden, must stay as they are.
func (m *Model) FineTune() Recipe {
	r := m.tree.recipe()
	r.asked = nil
	state, err := m.State()
	r.base = &base{run: m.Run, state: state, hash: hashOf(state)}
	r.err = err
	return r
}

func hashOf(state train.State) string {
	hash := sha256.New()
	for _, vocabulary := range state.Vocabularies {
		fmt.Fprintf(hash, "%q", vocabulary)
	}
	for _, array := range state.Arrays {
		fmt.Fprint(hash, array.Name, array.Dims)
		_ = binary.Write(hash, binary.LittleEndian, array.Values) // A hash takes any bytes.
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// network is where a new model for a corpus declares its weights.
func (r Recipe) network(c *corpus.Corpus) (*nn.Network, error) {
	if r.base == nil {
		return nn.New(r.Seed), nil
	}
	if r.Layer() == "" && c.Task != r.base.run.Task {
		return nil, fmt.Errorf("the saved model does the task %s, and the corpus is for %s", r.base.run.Task, c.Task)
	}
	return nn.Extend(r.Seed, r.base.state), nil
}

// note says where a model starts from, and how many symbols it adds to each vocabulary.
func (b *base) note(m *Model) string {
	var added []string
	before := map[string]int{}
	for _, vocabulary := range b.state.Vocabularies {
		before[vocabulary.Name] = len(vocabulary.Symbols)
	}
	for _, vocabulary := range m.network.Vocabularies() {
		if more := len(vocabulary.Symbols) - before[vocabulary.Name]; more > 0 {
			added = append(added, fmt.Sprintf("%s %d", vocabulary.Name, more))
		}
	}
	if added == nil {
		added = []string{"none"}
	}
	return fmt.Sprintf("It goes on from %s, trained on %s (weights %.12s). New symbols: %s.", b.run.Name, b.run.Corpus, b.hash, strings.Join(added, ", "))
}
