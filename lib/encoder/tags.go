package encoder

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Tags embeds the parts of speech that a parser's head provides: see its setting tags.
type Tags struct {
	Size int `set:"tag-embedding" min:"0" max:"4096" help:"the size of the embeddings of parts of speech, together"`
}

func init() { model.Register("tags", Plain().Tags) }

// Build declares a table for each layer of tags.
func (t Tags) Build(b *model.Builder) nn.Encoder {
	if len(b.TagSets) == 0 {
		b.Refuse("the part tags needs a parser's head, with tags=predicted or tags=gold; a tagger has features=pos")
	}
	var parts []nn.Encoder
	for _, set := range b.TagSets {
		embedding := nn.Embedding{Name: "tag." + set.Name, Size: max(t.Size/len(b.TagSets), 1), Rare: 0.5, Symbols: set.Of}
		parts = append(parts, nn.Embed(b.Network, embedding, b.Examples))
	}
	return nn.Join(parts...)
}
