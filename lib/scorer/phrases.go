package scorer

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/feature/phrase"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// PhraseVectors scores tags by fixed skip-gram vectors of the phrases of unlabelled text (Passos et al. 2014).
type PhraseVectors struct {
	Size     int     `set:"phrase-vectors" min:"0" max:"1024" help:"the size of skip-gram vectors of phrases, which score tags as dense features; 0 for none"`
	Infusion bool    `when:"phrase-vectors!=0" help:"those vectors also learn which of the gazetteer's classes list their phrase"`
	Dropout  float64 `set:"input-dropout" min:"0" max:"0.99" when:"phrase-vectors!=0" help:"on those vectors"`
}

// Build gives each word that many scores, from the vectors of it and its two neighbours.
func (v PhraseVectors) Build(b *model.Builder, name string, f *Features, size int) nn.Encoder {
	defer b.Enter(v)()
	vectors := nn.Dropout(&phraseLookup{Features: f, size: v.Size}, v.Dropout)
	return nn.Linear(b.Network, name, nn.Window(b.Network, name, vectors, 1), size, nil)
}

// A phraseLookup gives each word the vector of the phrase that it is in, or else its own, or else zeros.
type phraseLookup struct {
	*Features
	size  int
	input nn.Input
}

func (l *phraseLookup) Size() int { return l.size }

func (l *phraseLookup) Feed(b *nn.Batch) {
	values := make([]float32, b.Cells()*l.size)
	for _, place := range b.Places {
		give := func(word, number int) {
			if number != phrase.None {
				copy(values[b.Cell(place, word)*l.size:], l.vectors[number*l.size:][:l.size])
			}
		}
		words := b.Examples[place.Example].Words
		for i, word := range words {
			give(i, l.phrases.Word(word))
		}
		for _, m := range l.phrases.Matches(words) {
			for i := m.Start; i < m.End; i++ {
				give(i, m.Phrase)
			}
		}
	}
	b.Floats(&l.input, values, b.Steps, b.Lanes, l.size)
}

func (l *phraseLookup) Encode(p *nn.Pass) *graph.Node { return p.Input(&l.input) }

const mostClusters = 4096

// learnFromText finds the phrases and their vectors, and names the cluster of each, [clustering][phrase].
func (f *Features) learnFromText(b *model.Builder, vectors PhraseVectors) (clusterings [][]string) {
	var sizes []int
	for _, text := range f.settings.Clusters {
		k, err := strconv.Atoi(text)
		if err != nil || k < 2 || k > mostClusters {
			b.Refuse("setting clusters: %q is no number from 2 to %d", text, mostClusters)
		}
		sizes = append(sizes, k)
	}
	if len(sizes) == 0 && vectors.Size == 0 {
		return nil
	}
	var text *phrase.Text
	f.phrases = phrase.NewIndex(b.Vocabulary("phrases", func() []string {
		text = readText(b, f.settings.Text)
		return text.Phrases
	}).Symbols())
	rng := rand.New(rand.NewPCG(b.Recipe.Seed, 1))
	if vectors.Size > 0 {
		f.vectors = b.Constants("phrases.vectors", func() []float32 {
			if vectors.Infusion {
				return text.Embed(vectors.Size, f.names, rng)
			}
			return text.Embed(vectors.Size, nil, rng)
		})
	}
	if len(sizes) == 0 {
		return nil
	}
	all := b.Constants("phrases.clusters", func() (all []float32) {
		for _, cluster := range slices.Concat(text.Cluster(sizes, rng)...) {
			all = append(all, float32(cluster))
		}
		return all
	})
	clusterings = make([][]string, len(sizes))
	for i, cluster := range all {
		own := i * len(sizes) / len(all)
		clusterings[own] = append(clusterings[own], strconv.Itoa(int(cluster)))
	}
	return clusterings
}

func readText(b *model.Builder, source string) *phrase.Text {
	var sentences [][]string
	switch {
	case b.Sketch:
		for _, e := range b.Examples {
			sentences = append(sentences, e.Words)
		}
	case source == encoder.Builtin:
		var err error
		sentences, err = data.Text(b.Context, b.Log)
		b.Check(err)
	default:
		file, err := corpus.ReadFile(source, corpus.Options{})
		b.Check(err)
		for _, s := range file.Sentences {
			sentences = append(sentences, s.Words)
		}
	}
	text := phrase.Read(hundredthsLast(sentences))
	index := phrase.NewIndex(text.Phrases)
	var covered, tokens int
	for _, e := range b.Examples {
		for _, word := range e.Words {
			tokens++
			if index.Word(word) != phrase.None {
				covered++
			}
		}
	}
	if covered == 0 {
		b.Refuse("text=%s has none of the training words twice: is it too short, or of another language?", source)
	}
	b.Note(fmt.Sprintf("Unlabelled text: %s, with %d words and phrases, covers %.1f%% of the training tokens.",
		filepath.Base(source), len(text.Phrases), 100*float64(covered)/float64(tokens)))
	return text
}

// hundredthsLast moves every 100th sentence to the end. The order numbers the phrases, and a checkpoint holds no
// vocabulary, so a run resumes only in the order in which it began.
func hundredthsLast(sentences [][]string) [][]string {
	var first, last [][]string
	for i, words := range sentences {
		if i%100 == 99 {
			last = append(last, words)
		} else {
			first = append(first, words)
		}
	}
	return append(first, last...)
}

// wordClusters gives each word its own cluster.
func (f *Features) wordClusters(clusters []string) feature.Column {
	return func(words []string) []string {
		return feature.Each(words, func(word string) string {
			if number := f.phrases.Word(word); number != phrase.None {
				return clusters[number]
			}
			return "?"
		})
	}
}

// phraseClusters tags the longer phrases in IOBES, with their clusters as labels.
func (f *Features) phraseClusters(clusters []string) feature.Column {
	return func(words []string) []string {
		var spans []corpus.Span
		for _, m := range f.phrases.Matches(words) {
			spans = append(spans, corpus.Span{Start: m.Start, End: m.End, Label: clusters[m.Phrase]})
		}
		return corpus.IOBES.Tags(spans, len(words))
	}
}
