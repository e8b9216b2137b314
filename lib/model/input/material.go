package input

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/nn"
)

// Material is what a new model's vocabularies and first embeddings are made of.
type Material struct {
	Examples []nn.Example
	Notes    []string // for the record of the run

	vectors *corpus.Vectors
	names   []string // the gazetteer's entries
}

// keptVectors is how many pretrained vectors, from the top of their file, a model keeps for words that it never trained on.
const keptVectors = 100_000

// Files lists the files of vectors and names that training reads, and fetches those of the catalogue.
func (w Words) Files(ctx context.Context, log io.Writer) ([]string, error) {
	var files []string
	if w.HasVectors() {
		path, err := w.vectorsFile(ctx, log)
		if err != nil {
			return nil, err
		}
		files = append(files, path)
	}
	if slices.Contains(w.Features, "gazetteer") && w.Gazetteer != builtinGazetteer {
		files = append(files, w.Gazetteer)
	}
	return files, nil
}

func (w Words) vectorsFile(ctx context.Context, log io.Writer) (string, error) {
	if strings.EqualFold(w.Vectors, "glove") {
		return data.Vectors(ctx, "glove", log)
	}
	return w.Vectors, nil
}

// Gather reads the files that the settings name, for those training examples. Pretrained vectors set w.Embedding.
func (w *Words) Gather(ctx context.Context, examples []nn.Example, log io.Writer) (m Material, err error) {
	m.Examples = examples
	if w.HasVectors() {
		path, err := w.vectorsFile(ctx, log)
		if err != nil {
			return m, err
		}
		if err := m.readVectors(path); err != nil {
			return m, err
		}
		w.Embedding = m.vectors.Dim
	}
	if slices.Contains(w.Features, "gazetteer") {
		m.names, err = w.Names(ctx, log)
	}
	return m, err
}

const builtinGazetteer = "builtin"

// Names reads the gazetteer that the settings name. Each entry is a class, a tab and a name.
func (w Words) Names(ctx context.Context, log io.Writer) ([]string, error) {
	if w.Gazetteer != builtinGazetteer {
		return corpus.ReadNames(w.Gazetteer)
	}
	lists, err := data.Gazetteers(ctx, log)
	var names []string
	for _, list := range lists {
		for _, entry := range list.Entries {
			names = append(names, list.Class+"\t"+strings.Join(entry, " "))
		}
	}
	return names, err
}

// readVectors keeps the vectors of the training words and of the file's first words, under their normal forms.
func (m *Material) readVectors(path string) error {
	counts, tokens := map[string]int{}, 0
	for _, example := range m.Examples {
		for _, word := range example.Words {
			counts[feature.Normal(word)]++
			tokens++
		}
	}
	seen := 0
	vectors, err := corpus.ReadVectors(path, func(word string) bool {
		seen++
		return seen <= keptVectors || counts[feature.Normal(word)] > 0
	})
	if err != nil {
		return err
	}
	covered := 0
	for i, word := range vectors.Words {
		vectors.Words[i] = feature.Normal(word)
		covered += counts[vectors.Words[i]]
		delete(counts, vectors.Words[i])
	}
	if covered == 0 {
		return fmt.Errorf("%s has a vector for none of the training words: is it of another language?", path)
	}
	m.vectors = vectors
	m.Notes = append(m.Notes, fmt.Sprintf("Vectors: %s, %d of size %d, cover %.1f%% of the training tokens.",
		filepath.Base(path), len(vectors.Words), vectors.Dim, 100*float64(covered)/float64(tokens)))
	return nil
}
