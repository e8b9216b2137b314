package scorer

import (
	"context"
	"io"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/encoder"
	"github.com/trellis/trellis/lib/feature"
	"github.com/trellis/trellis/lib/feature/phrase"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Sparse is a linear model over the features of templates, which scores tags or segments directly, beside any encoder.
type Sparse struct {
	Templates model.List        `help:"sparse features that score tags directly: words, affixes, shape, pos, focus, gazetteer, clusters, or such as lower[-1]|suffix3[0]"`
	Cutoff    int               `min:"0" when:"templates!=none|linking=true" help:"leave out sparse features that occur this often or less"`
	Dropout   float64           `set:"sparse-dropout" min:"0" max:"0.99" when:"templates!=none|linking=true" help:"on sparse features"`
	Gazetteer encoder.Gazetteer `required:"" when:"templates=gazetteer|linking=true|infusion=true" help:"builtin, or a file with a class, a tab and a name on each line"`
	Clusters  model.List        `when:"templates!=none" help:"the sizes of the k-means clusterings of phrases that the templates read, such as 64,256; or none"`
	Text      string            `required:"" when:"clusters!=none|phrase-vectors!=0" help:"for clusters and phrase-vectors: builtin, or a file of text"`
}

// NoTemplates is a Sparse that scores nothing until it is given some.
func NoTemplates() Sparse {
	return Sparse{Dropout: 0.3, Gazetteer: encoder.Builtin, Text: encoder.Builtin}
}

// Files lists the user's own files of names and of text.
func (s Sparse) Files(context.Context, io.Writer) ([]string, error) {
	return slices.DeleteFunc([]string{string(s.Gazetteer), s.Text}, func(file string) bool { return file == "" || file == encoder.Builtin }), nil
}

// ownAttributes are those that Sparse adds to the attributes of templates.
var ownAttributes = []string{"gazetteer", "cluster", "phrase"}

// Features are the templates of a Sparse, with what they take from gazetteers and from unlabelled text.
// That is saved with the weights, and training leaves it alone.
type Features struct {
	settings  Sparse
	templates []feature.Template // bound to the gazetteer and the clusters
	names     []string           // the gazetteer's entries
	phrases   phrase.Index
	vectors   []float32 // [phrase][PhraseVectors.Size]
}

// Load reads the gazetteer and learns from the text, or finds both in a saved model. vectors and linking say what
// the head will ask of them besides the templates.
func (s Sparse) Load(b *model.Builder, vectors PhraseVectors, linking bool) *Features {
	templates := s.fit(b) // It changes s, which must be as the recipe now holds it.
	f := &Features{settings: s, templates: templates}
	readsClusters := f.uses("cluster") || f.uses("phrase")
	if len(s.Clusters) > 0 && !readsClusters {
		b.Refuse("no template reads the clusters: add the group clusters to the templates")
	}
	for _, layer := range []corpus.Task{corpus.POS, corpus.Chunk} {
		if f.uses(string(layer)) {
			b.Require(layer)
		}
	}
	if f.uses("gazetteer") || linking || vectors.Infusion && vectors.Size > 0 {
		f.names = s.Gazetteer.Declare(b, "names")
	}
	var classes, ofWords, ofPhrases []feature.Column
	if f.uses("gazetteer") {
		gazetteer := feature.NewGazetteer(f.names)
		for _, class := range gazetteer.Classes() {
			classes = append(classes, func(words []string) []string { return gazetteer.Match(class, words) })
		}
	}
	for _, clusters := range f.learnFromText(b, vectors) {
		ofWords = append(ofWords, f.wordClusters(clusters))
		ofPhrases = append(ofPhrases, f.phraseClusters(clusters))
	}
	f.templates = feature.Bind(f.templates, "gazetteer", classes)
	f.templates = feature.Bind(f.templates, "cluster", ofWords)
	f.templates = feature.Bind(f.templates, "phrase", ofPhrases)
	return f
}

// fit leaves out the groups of templates that do not apply to the corpus, so that one preset serves every task.
func (s *Sparse) fit(b *model.Builder) []feature.Template {
	if b.Corpus != nil && !b.Has(corpus.POS) && slices.Contains(s.Templates, "pos") {
		b.Note("The templates of the group pos are left out, as the training set has no such tags.")
	}
	groups := slices.DeleteFunc(slices.Clone(s.Templates), func(group string) bool {
		return group == "pos" && (b.Layer == corpus.POS || !b.Has(corpus.POS)) || group == "focus" && b.Layer != corpus.SRL
	})
	b.Fit("templates", strings.Join(groups, ","))
	if len(groups) < len(s.Templates) {
		s.Templates = append(model.List(nil), groups...)
	}
	templates, err := feature.Parse(groups, ownAttributes...)
	b.Check(err)
	return templates
}

func (f *Features) uses(attribute string) bool {
	return slices.ContainsFunc(f.templates, func(t feature.Template) bool { return t.Uses(attribute) })
}

// Any reports whether there is a template.
func (f *Features) Any() bool { return len(f.templates) > 0 }

// OfWords gives each word that many scores.
func (f *Features) OfWords(b *model.Builder, name string, size int) nn.HostEncoder {
	defer b.Enter(f.settings)()
	features := nn.Features{Name: name, Size: size, Templates: f.templates, Cutoff: f.settings.Cutoff, Dropout: f.settings.Dropout}
	return nn.Sparse(b.Network, features, b.Examples)
}

// rows are the weights of sparse features that no template over a sentence can state: those of segments, of links and of
// another chain's tags. Each feature has a row of scores.
type rows struct {
	features *nn.Vocabulary
	table    *nn.Table
	size     int
	dropout  float64
	input    nn.Input
}

// rows declares one for each feature that list emits for some training example, more often than the cutoff.
func (f *Features) rows(b *model.Builder, name string, size int, list func(example int, emit func(feature []byte))) *rows {
	defer b.Enter(f.settings)()
	r := &rows{size: size, dropout: f.settings.Dropout}
	r.features = b.OpenVocabulary(name, func() (features []string) {
		counts := map[string]int{}
		for example := range b.Examples {
			list(example, func(feature []byte) {
				counts[string(feature)]++
				if counts[string(feature)] == f.settings.Cutoff+1 {
					features = append(features, string(feature))
				}
			})
		}
		return features
	})
	r.table = b.Table(name, nn.Zero, len(r.features.Symbols()), size)
	return r
}

// use adds a feature's row to a cell, unless training never saw it or dropout takes it.
func (r *rows) use(uses []nn.Use, b *nn.Batch, cell int, feature []byte) []nn.Use {
	row := r.features.Number(string(feature))
	if row < 0 || b.Random != nil && b.Random.Float64() < r.dropout {
		return uses
	}
	return append(uses, nn.Use{Cell: int32(cell), Row: row})
}

func (r *rows) Size() int { return r.size }

func (r *rows) Encode(p *nn.Pass) *graph.Node {
	if p.Training() {
		return graph.MulScalar(p.Input(&r.input), 1/(1-r.dropout))
	}
	return p.Input(&r.input)
}

// spellFeature writes a feature over the buffer, with a tab after each of its values.
func spellFeature(buffer []byte, values ...string) []byte {
	buffer = buffer[:0]
	for _, value := range values {
		buffer = append(buffer, value...)
		buffer = append(buffer, '\t')
	}
	return buffer
}
