package encoder

import (
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
)

func TestChunksAreReadOffATree(t *testing.T) {
	s := corpus.Sentence{
		Words: strings.Fields("Owls have eaten the very old mice"), POS: strings.Fields("N A V D R J N"),
		Heads: []int{3, 3, 0, 7, 6, 7, 3}, Relations: strings.Fields("nsubj aux root det advmod amod obj"),
	}
	if got := strings.Join(chunkTags(s), " "); got != "B-N B-V I-V B-N I-N I-N I-N" {
		t.Error(got)
	}
}
