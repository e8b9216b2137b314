package encoder

import (
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/nn"
)

// Join gives each word the vectors of several encoders, end to end.
type Join []model.Encoder

func init() { model.Register("join", Join{}) }

// Build builds each of them.
func (j Join) Build(b *model.Builder) nn.Encoder {
	if len(j) == 0 {
		b.Refuse("a join holds no encoders: list them in Go, as in encoder.Join{words, characters}")
	}
	var parts []nn.Encoder
	for _, part := range j {
		parts = append(parts, b.Encoder(part))
	}
	return nn.Join(parts...)
}
