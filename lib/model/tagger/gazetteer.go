package tagger

import "github.com/trellis/trellis/lib/nn"

func (b builder) gazetteers() []nn.Embedding { return nil }
