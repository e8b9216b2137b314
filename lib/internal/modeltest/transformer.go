package modeltest

import (
	"testing"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/randombert"
)

// Transformer writes a random BERT of one small layer, with a piece for each word of toy, and gives its folder.
func Transformer(t *testing.T) string {
	t.Helper()
	var words []string
	for _, s := range data.Must("toy").Train {
		words = append(words, s.Words...)
	}
	dir := t.TempDir()
	Must(0, randombert.Write(dir, randombert.Sizes{Vocabulary: 2000, Hidden: 32, Inner: 32, Layers: 1, Heads: 2}, words))
	return dir
}
