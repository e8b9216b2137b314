package preset

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/model/tagger"
)

// List gives every preset, in the order of the lessons.
func List() []Preset {
	tagging := func(at func(model.Profile) tagger.Config, summary string) Preset {
		return define[*tagger.Model]("tagger", at, summary)
	}
	return []Preset{
		tagging(tagger.Window, "Collobert's window network: five words' embeddings and one HardTanh layer"),
		tagging(tagger.BiLSTM, "the bidirectional transducer: stacked LSTMs that read both ways"),
	}
}
