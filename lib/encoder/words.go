package encoder

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strconv"

	"gonum.org/v1/gonum/blas/blas32"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Words looks each word up in a table of vectors, in lower case and with its digits made 0.
// Rare is word dropout, which teaches the vector of unknown words.
type Words struct {
	Size    int     `set:"embedding" min:"1" max:"4096" when:"vectors=none" help:"the size of word embeddings; pretrained vectors bring their own"`
	Vectors string  `set:"vectors" help:"pretrained word vectors: none, glove, glove-44k, or a GloVe, word2vec or fastText text file"`
	Length  float64 `set:"vector-length" min:"0" when:"vectors!=none" help:"scale pretrained vectors to this mean length; 0 leaves them. Other embeddings start at about 1, and GloVe's are over 5"`
	Rare    float64 `set:"rare" min:"0" help:"in training, a word seen c times is unknown with probability rare/(rare+c)"`
}

func init() { model.Register("words", Plain().Words) }

// keptVectors is how many pretrained vectors, from the top of their file, a model keeps for words that it never trained on.
const keptVectors = 100_000

// Files is the file of vectors, which is fetched if it is the catalogue's.
func (w Words) Files(ctx context.Context, log io.Writer) ([]string, error) {
	switch {
	case w.Vectors == "" || w.Vectors == "none":
		return nil, nil
	case data.IsVectors(w.Vectors):
		path, err := data.Vectors(ctx, w.Vectors, log)
		return []string{path}, err
	}
	return []string{w.Vectors}, nil
}

// Build declares the table.
func (w Words) Build(b *model.Builder) nn.Encoder {
	embedding := nn.Embedding{Name: "word", Size: w.Size, Symbols: Attribute("lower"), Rare: w.Rare}
	switch {
	case b.Sketch:
		embedding.Size = w.sketchedSize(b)
	case b.Corpus != nil && !b.Extending():
		files, err := w.Files(b.Context, b.Log)
		b.Check(err)
		for _, path := range files {
			embedding.Vectors = readVectors(b, path)
			if w.Length > 0 {
				scaleTo(embedding.Vectors, w.Length)
			}
			embedding.Size = embedding.Vectors.Dim
			b.Fit("embedding", strconv.Itoa(embedding.Size))
		}
	}
	return nn.Embed(b.Network, embedding, b.Examples)
}

// scaleTo multiplies all the vectors by one number, which gives them that mean length.
func scaleTo(vectors *corpus.Vectors, length float64) {
	total := 0.0
	for i := range vectors.Words {
		total += float64(blas32.Nrm2(blas32.Vector{N: vectors.Dim, Inc: 1, Data: vectors.Row(i)}))
	}
	if total > 0 {
		factor := length * float64(len(vectors.Words)) / total
		blas32.Scal(float32(factor), blas32.Vector{N: len(vectors.Values), Inc: 1, Data: vectors.Values})
	}
}

// gloveSize is that of the catalogue's GloVe vectors.
const gloveSize = 100

// sketchedSize is the size of the embeddings, found without a download.
func (w Words) sketchedSize(b *model.Builder) int {
	switch {
	case w.Vectors == "" || w.Vectors == "none":
		return w.Size
	case data.IsVectors(w.Vectors):
		return gloveSize
	}
	read := 0
	first, err := corpus.ReadVectors(w.Vectors, func(string) bool {
		read++
		return read == 1
	})
	b.Check(err)
	return first.Dim
}

// readVectors keeps the vectors of the training words and of the file's first words, under their normal forms.
func readVectors(b *model.Builder, path string) *corpus.Vectors {
	counts := map[string]int{}
	var tokens, read, covered int
	for _, example := range b.Examples {
		for _, word := range example.Words {
			counts[feature.Normal(word)]++
			tokens++
		}
	}
	vectors, err := corpus.ReadVectors(path, func(word string) bool {
		read++
		return read <= keptVectors || counts[feature.Normal(word)] > 0
	})
	b.Check(err)
	for i, word := range vectors.Words {
		vectors.Words[i] = feature.Normal(word)
		covered += counts[vectors.Words[i]]
		delete(counts, vectors.Words[i])
	}
	if covered == 0 {
		b.Refuse("%s has a vector for none of the training words: is it of another language?", path)
	}
	b.Note(fmt.Sprintf("Vectors: %s, %d of size %d, cover %.1f%% of the training tokens.",
		filepath.Base(path), len(vectors.Words), vectors.Dim, 100*float64(covered)/float64(tokens)))
	return vectors
}
