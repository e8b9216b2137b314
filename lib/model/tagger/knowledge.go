package tagger

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/feature/phrase"
	"github.com/trellis/trellis/lib/nn"
)

// ownAttributes are those that a tagger adds to the attributes of templates.
var ownAttributes = []string{"gazetteer", "cluster", "phrase"}

// knowledge is what a tagger takes from gazetteers and unlabelled text. It is saved with the weights, and training leaves it alone.
type knowledge struct {
	names     []string // the gazetteer's entries
	phrases   phrase.Index
	vectors   []float32          // [phrase][Config.PhraseVectors]
	templates []feature.Template // bound to the gazetteer and the clusters
}

const mostClusters = 4096

func (c Config) clusterSizes() (sizes []int, err error) {
	for _, text := range c.Clusters {
		k, err := strconv.Atoi(text)
		if err != nil || k < 2 || k > mostClusters {
			return nil, fmt.Errorf("setting clusters: %q is no number from 2 to %d", text, mostClusters)
		}
		sizes = append(sizes, k)
	}
	return sizes, nil
}

// know learns the knowledge from the material, or finds it in a saved model.
func (b builder) know() (k knowledge, err error) {
	if k.templates, err = feature.Parse(b.Templates, ownAttributes...); err != nil {
		return k, err
	}
	n, rng := b.network, rand.New(rand.NewPCG(b.Seed, 1))
	if b.readsNames() {
		k.names = n.Vocabulary("names", func() []string { return b.entries }).Symbols()
	}
	if b.readsText() {
		k.phrases = phrase.NewIndex(n.Vocabulary("phrases", func() []string { return b.unlabelled.Phrases }).Symbols())
	}
	if b.PhraseVectors > 0 {
		k.vectors = n.Constants("phrases.vectors", func() []float32 {
			if !b.Infusion {
				return b.unlabelled.Embed(b.PhraseVectors, nil, rng)
			}
			return b.unlabelled.Embed(b.PhraseVectors, k.names, rng)
		})
	}
	var classes, ofWords, ofPhrases []feature.Column
	if b.uses("gazetteer") {
		gazetteer := feature.NewGazetteer(k.names)
		for _, class := range gazetteer.Classes() {
			classes = append(classes, func(words []string) []string { return gazetteer.Match(class, words) })
		}
	}
	for _, clusters := range b.clusterings(rng) {
		ofWords, ofPhrases = append(ofWords, k.wordClusters(clusters)), append(ofPhrases, k.phraseClusters(clusters))
	}
	k.templates = feature.Bind(feature.Bind(feature.Bind(k.templates, "gazetteer", classes), "cluster", ofWords), "phrase", ofPhrases)
	if b.Encoder == NoEncoder && len(k.templates) == 0 {
		return k, errors.New("every template reads clusters, and there are none, so nothing scores the tags")
	}
	return k, nil
}

// clusterings names the cluster of each phrase, [clustering][phrase].
func (b builder) clusterings(rng *rand.Rand) (clusterings [][]string) {
	if len(b.Clusters) == 0 {
		return nil
	}
	all := b.network.Constants("phrases.clusters", func() (all []float32) {
		sizes, _ := b.clusterSizes() // check has read them.
		for _, cluster := range slices.Concat(b.unlabelled.Cluster(sizes, rng)...) {
			all = append(all, float32(cluster))
		}
		return all
	})
	clusterings = make([][]string, len(b.Clusters))
	for i, cluster := range all {
		own := &clusterings[i*len(clusterings)/len(all)]
		*own = append(*own, strconv.Itoa(int(cluster)))
	}
	return clusterings
}

// wordClusters gives each word its own cluster.
func (k knowledge) wordClusters(clusters []string) feature.Column {
	return func(words []string) []string {
		return feature.Each(words, func(word string) string {
			if number := k.phrases.Word(word); number != phrase.None {
				return clusters[number]
			}
			return "?"
		})
	}
}

// phraseClusters tags the longer phrases in IOBES, with their clusters as labels.
func (k knowledge) phraseClusters(clusters []string) feature.Column {
	return func(words []string) []string {
		var spans []corpus.Span
		for _, m := range k.phrases.Matches(words) {
			spans = append(spans, corpus.Span{Start: m.Start, End: m.End, Label: clusters[m.Phrase]})
		}
		return corpus.IOBES.Tags(spans, len(words))
	}
}

// phraseVectors gives each word the fixed vector of the phrase that it is in, or else its own, or else zeros.
type phraseVectors struct {
	knowledge
	size  int
	input nn.Input
}

func (v *phraseVectors) Size() int { return v.size }

func (v *phraseVectors) Feed(b *nn.Batch) {
	values := make([]float32, b.Cells()*v.size)
	for _, place := range b.Places {
		give := func(word, number int) {
			if number != phrase.None {
				copy(values[b.Cell(place, word)*v.size:], v.vectors[number*v.size:][:v.size])
			}
		}
		words := b.Examples[place.Example].Words
		for i, word := range words {
			give(i, v.phrases.Word(word))
		}
		for _, m := range v.phrases.Matches(words) {
			for i := m.Start; i < m.End; i++ {
				give(i, m.Phrase)
			}
		}
	}
	b.Floats(&v.input, values, b.Steps, b.Lanes, v.size)
}

func (v *phraseVectors) Encode(p *nn.Pass) *graph.Node { return p.Input(&v.input) }
