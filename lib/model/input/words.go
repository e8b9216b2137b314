// Package input turns words into vectors, out of context, in the same way for every family of models.
//
// [Words] is the settings that a family's Config embeds: embeddings, pretrained vectors, features and characters.
// [Tagger] is the part-of-speech tagger that a parser carries, so that it can parse plain text.
package input

import (
	"errors"
	"fmt"
	"slices"

	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Words says what a network reads of each word. The tags on its fields are their names for --set, and their help.
type Words struct {
	Embedding    int        `set:"embedding" min:"0" max:"4096" help:"the size of word embeddings; pretrained vectors bring their own"`
	Vectors      string     `set:"vectors" help:"pretrained word vectors: none, glove, or a GloVe, word2vec or fastText text file"`
	Rare         float64    `set:"rare" min:"0" help:"in training, a word seen c times is unknown with probability rare/(rare+c)"`
	Features     model.List `set:"features" of:"caps shape suffix prefix pos chunk bigram gazetteer" help:"more embeddings for each word"`
	Gazetteer    string     `set:"gazetteer" help:"for that feature: builtin, or a file with a class, a tab and a name on each line"`
	Characters   Characters `set:"characters" of:"none lstm cnn" help:"the encoder of each word's characters"`
	Spelling     int        `set:"spelling" min:"0" max:"4096" help:"the size of that encoder's output"`
	InputDropout float64    `set:"input-dropout" min:"0" max:"0.99" help:"on the embeddings"`
}

// Characters names an encoder of a word's characters.
type Characters string

// The encoders of characters.
const (
	NoCharacters  Characters = "none"
	CharacterLSTM Characters = "lstm"
	CharacterCNN  Characters = "cnn"
)

// Plain reads lower-case words alone, by embeddings of size 100 that are learned from scratch.
func Plain() Words {
	return Words{Embedding: 100, Vectors: "none", Rare: 0.5, Gazetteer: builtinGazetteer, Characters: NoCharacters, Spelling: 50, InputDropout: 0.4}
}

// HasVectors reports whether the settings name pretrained vectors.
func (w Words) HasVectors() bool { return w.Vectors != "" && w.Vectors != "none" }

// Check refuses settings that make no encoder.
func (w Words) Check() error {
	switch {
	case w.Embedding == 0 && !w.HasVectors():
		return errors.New("embedding=0 needs pretrained vectors")
	case w.Characters != NoCharacters && w.Spelling < 2:
		return errors.New("an encoder of characters needs spelling=2 or more")
	}
	return nil
}

// Embed declares the encoder that joins each word's embeddings, those of more, and the reading of its characters.
// A reopened network needs no material.
func (w Words) Embed(n *nn.Network, m Material, more ...nn.Embedding) nn.Encoder {
	var parts []nn.Encoder
	for _, embedding := range slices.Concat(w.embeddings(n, m), more) {
		parts = append(parts, nn.Embed(n, embedding, m.Examples))
	}
	switch w.Characters {
	case CharacterLSTM:
		parts = append(parts, nn.CharacterLSTM(n, "characters", w.Spelling/2, m.Examples))
	case CharacterCNN:
		parts = append(parts, nn.CharacterCNN(n, "characters", w.Spelling, m.Examples))
	}
	return nn.Dropout(nn.Join(parts...), w.InputDropout)
}

// embeddings lists what each word is looked up as.
func (w Words) embeddings(n *nn.Network, m Material) []nn.Embedding {
	all := []nn.Embedding{{Name: "word", Size: w.Embedding, Symbols: Attribute("lower"), Rare: w.Rare, Vectors: m.vectors}}
	for _, name := range w.Features {
		switch name {
		case "caps":
			all = append(all, nn.Embedding{Name: name, Size: 8, Symbols: Attribute(name)})
		case "pos":
			all = append(all, nn.Embedding{Name: name, Size: 50, Symbols: Attribute(name)})
		case "shape", "chunk":
			all = append(all, nn.Embedding{Name: name, Size: 16, Symbols: Attribute(name), Rare: w.Rare})
		case "suffix", "prefix":
			all = append(all, nn.Embedding{Name: name, Size: 16, Symbols: Attribute(name + "2"), Rare: w.Rare})
		case "bigram":
			all = append(all, nn.Embedding{Name: "before", Size: 50, Symbols: bigram(-1), Rare: 2 * w.Rare},
				nn.Embedding{Name: "after", Size: 50, Symbols: bigram(1), Rare: 2 * w.Rare})
		case "gazetteer":
			all = append(all, gazetteers(n, m.names)...)
		}
	}
	return all
}

// Attribute gives each word one of the attributes of a feature.Template, such as "shape", as its symbol.
func Attribute(name string) nn.Symbols {
	return func(e nn.Example) []string { return feature.Attribute(name, e.Sentence, e.Focus) }
}

// gazetteers gives each class of name an embedding of how a word matches its list: as B, I, E or S of a name, or not at all.
func gazetteers(n *nn.Network, names []string) []nn.Embedding {
	gazetteer := feature.NewGazetteer(n.Vocabulary("gazetteer", func() []string { return names }).Symbols())
	var all []nn.Embedding
	for i, class := range gazetteer.Classes() {
		all = append(all, nn.Embedding{Name: fmt.Sprint("gazetteer", i+1), Size: 5, Symbols: func(e nn.Example) []string { return gazetteer.Match(class, e.Words) }})
	}
	return all
}

// bigram pairs each word with the one before it (-1) or after it (+1).
func bigram(offset int) nn.Symbols {
	return func(e nn.Example) []string {
		symbols := feature.Each(e.Words, feature.Normal)
		normal := slices.Clone(symbols)
		for i := range symbols {
			if symbols[i] += "\t"; i+offset >= 0 && i+offset < len(symbols) {
				symbols[i] += normal[i+offset]
			}
		}
		return symbols
	}
}
