package experiments

import "github.com/trellis/trellis/lib/corpus"

// The columns that several tables have.
var (
	posColumn    = column{name: "POS", corpus: "ewt", task: corpus.POS, publishedOn: "WSJ"}
	chunkColumn  = column{name: "Chunks", corpus: "conll2000", task: corpus.Chunk}
	entityColumn = column{name: "Entities", corpus: "uner-ewt", task: corpus.NER, publishedOn: "CoNLL-2003", licensed: "conll2003"}
	roleColumn   = column{name: "Roles", corpus: "propbank-ewt", task: corpus.SRL, publishedOn: "CoNLL-2005"}
)

const (
	collobertSource = "Collobert et al. (2011), as quoted in Durrett's lecture"
	adamNote        = "Every model of ours trains with Adam and dropout, for minutes; the papers mostly used plain SGD, for hours or days."
	gloveNote       = "The recorded runs use a copy of GloVe 6B (100 dimensions) trimmed to 57,997 words, chosen to cover these corpora, test sets included."
)
