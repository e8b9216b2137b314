package experiments

import (
	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/study"
)

// The columns that several tables have.
var (
	posColumn    = study.Column{Name: "POS", Corpus: "ewt", Task: corpus.POS, PublishedOn: "WSJ"}
	chunkColumn  = study.Column{Name: "Chunks", Corpus: "conll2000", Task: corpus.Chunk}
	entityColumn = study.Column{Name: "Entities", Corpus: "uner-ewt", Task: corpus.NER, PublishedOn: "CoNLL-2003", Licensed: "conll2003"}
	roleColumn   = study.Column{Name: "Roles", Corpus: "propbank-ewt", Task: corpus.SRL, PublishedOn: "CoNLL-2005"}
)

// commonGloVe is the cut of GloVe that every English model reads, as it is the same for every user.
const commonGloVe = "vectors=glove-44k"

// wordByWord is the lecture's WLL tagger, in which each word takes its own best tag. By default a tagger that was
// trained under WLL takes the best legal sequence.
const wordByWord = "loss=wll constrained=false"

// byWord decodes a WLL tagger word by word. It has the weights of the constrained one, so only the decoder differs.
func byWord(trial study.Trial) study.Trial { return trial.Then("constrained=false") }

// largerBudget is why a row that aims at the best score is not ranked.
const largerBudget = "larger, and trained for longer"

// minRisk decodes a tree by its parts' marginals, and not by its own probability.
const minRisk = "min-risk=true"

const (
	wordByWordNote  = "“Word by word” is the lecture's decoding, `constrained=false`: each word takes its own best tag, even one that breaks the tag scheme. By default a WLL tagger takes the best legal sequence."
	collobertSource = "Collobert et al. (2011), as quoted in Durrett's lecture"
	adamNote        = "Every model of ours trains with Adam and dropout, for minutes; the papers mostly used plain SGD, for hours or days."
	commonGloVeNote = "`glove-44k` is 44,000 frequent words of GloVe 6B (100 dimensions), chosen by a rule that looks at no corpus."
	roleGloVeNote   = "For roles, the window and sentence networks scale GloVe to a mean length of 1.3, so that it does not swamp the embeddings that say where the predicate is."
)
