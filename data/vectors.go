package data

import (
	"context"
	"fmt"
	"io"
)

// fullGloVe is Gensim's copy of all 400,000 vectors.
var fullGloVe = pin{
	path: "glove/glove-wiki-gigaword-100.gz", bytes: 134e6, rough: true,
	sum: "4934d4708bf3d65f28fc984dbbfa18af9cbd2505d166a7258a1a957808559b43",
	url: "https://github.com/RaRe-Technologies/gensim-data/releases/download/glove-wiki-gigaword-100/glove-wiki-gigaword-100.gz",
}

// Vectors returns the path of a file for corpus.ReadVectors, fetching it if need be. The one name is "glove":
// GloVe 6B in 100 dimensions, all in lower case, with brackets as "(" and not "-LRB-".
//
// A mirror has a copy trimmed to 57,997 words; without one, all 400,000 are downloaded. Scores differ a little
// between the two, so a result should record the file's name.
func Vectors(ctx context.Context, name string, log io.Writer) (path string, err error) {
	if name != gloveEntry.Name {
		return "", fmt.Errorf("unknown vectors %q: the catalogue has glove", name)
	}
	glove := bundle{"GloVe", gloveEntry.Licence, pinned("glove", "glove.6B.100d.trimmed.txt")}
	if trimmed := glove.files[0]; !trimmed.cached() && trimmed.mirrored() == "" {
		glove.files[0] = fullGloVe
	}
	paths, err := glove.fetch(ctx, log)
	if err != nil {
		return "", err
	}
	return paths[0], nil
}
