package encoder

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Features gives each word a small embedding for each of some facts about it, such as its capitals or its suffix.
type Features struct {
	Names     model.List `set:"features" of:"caps shape suffix prefix pos chunk bigram gazetteer" help:"more embeddings for each word"`
	Rare      float64    `set:"rare" min:"0" when:"features!=none" help:"as for words, for the features that have many values"`
	Gazetteer Gazetteer  `set:"gazetteer" required:"" when:"features=gazetteer" help:"builtin, or a file with a class, a tab and a name on each line"`
}

func init() {
	model.Register("features", Features{Names: model.List{"caps"}, Rare: 0.5, Gazetteer: Builtin})
}

// Files is the gazetteer's file, if one is read.
func (f Features) Files(context.Context, io.Writer) ([]string, error) {
	if !slices.Contains(f.Names, "gazetteer") || f.Gazetteer == Builtin {
		return nil, nil
	}
	return []string{string(f.Gazetteer)}, nil
}

// Build declares a table for each feature.
func (f Features) Build(b *model.Builder) nn.Encoder {
	var parts []nn.Encoder
	for _, name := range f.Names {
		for _, embedding := range f.embeddings(b, name) {
			parts = append(parts, nn.Embed(b.Network, embedding, b.Examples))
		}
	}
	if len(parts) == 0 {
		b.Refuse("the part features has none to embed")
	}
	return nn.Join(parts...)
}

func (f Features) embeddings(b *model.Builder, name string) []nn.Embedding {
	switch name {
	case "caps":
		return []nn.Embedding{{Name: name, Size: 8, Symbols: Attribute(name)}}
	case "pos":
		if b.Layer == corpus.Dependency || b.Layer == corpus.Constituency {
			b.Refuse("a parser reads parts of speech by the setting tags, and not by features=pos")
		}
		b.Require(corpus.POS)
		return []nn.Embedding{{Name: name, Size: 50, Symbols: Attribute(name)}}
	case "chunk":
		b.Require(corpus.Chunk)
		fallthrough
	case "shape":
		return []nn.Embedding{{Name: name, Size: 16, Symbols: Attribute(name), Rare: f.Rare}}
	case "suffix", "prefix":
		return []nn.Embedding{{Name: name, Size: 16, Symbols: Attribute(name + "2"), Rare: f.Rare}}
	case "bigram":
		return []nn.Embedding{
			{Name: "before", Size: 50, Symbols: bigram(-1), Rare: 2 * f.Rare},
			{Name: "after", Size: 50, Symbols: bigram(1), Rare: 2 * f.Rare},
		}
	}
	// Each class of name has an embedding of how a word matches its list: as B, I, E or S of a name, or not at all.
	gazetteer := feature.NewGazetteer(f.Gazetteer.Declare(b, "gazetteer"))
	var all []nn.Embedding
	for i, class := range gazetteer.Classes() {
		matches := func(e nn.Example) []string { return gazetteer.Match(class, e.Words) }
		all = append(all, nn.Embedding{Name: fmt.Sprint("gazetteer", i+1), Size: 5, Symbols: matches})
	}
	return all
}

// Attribute gives each word one of the attributes of a feature.Template, such as "shape", as its symbol.
func Attribute(name string) nn.Symbols {
	return func(e nn.Example) []string { return feature.Attribute(name, e.Sentence, e.Focus) }
}

// bigram pairs each word with the one before it (-1) or after it (+1).
func bigram(offset int) nn.Symbols {
	return func(e nn.Example) []string {
		words := feature.Each(e.Words, feature.Normal)
		pairs := make([]string, len(words))
		for i, word := range words {
			pairs[i] = word + "\t"
			if i+offset >= 0 && i+offset < len(words) {
				pairs[i] += words[i+offset]
			}
		}
		return pairs
	}
}

// A Gazetteer names a file of names, or is Builtin.
type Gazetteer string

// Builtin stands for the catalogue's own gazetteers, or its unlabelled text.
const Builtin = "builtin"

// Declare gives the entries, each a class, a tab and a name, and saves them with the model as a vocabulary.
func (g Gazetteer) Declare(b *model.Builder, name string) []string {
	return b.Vocabulary(name, func() (entries []string) {
		if b.Sketch {
			return []string{"PER\tAda"}
		}
		if g != Builtin {
			entries, err := corpus.ReadNames(string(g))
			b.Check(err)
			return entries
		}
		lists, err := data.Gazetteers(b.Context, b.Log)
		b.Check(err)
		for _, list := range lists {
			for _, entry := range list.Entries {
				entries = append(entries, list.Class+"\t"+strings.Join(entry, " "))
			}
		}
		return entries
	}).Symbols()
}
