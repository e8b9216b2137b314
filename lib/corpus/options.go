package corpus

import (
	"fmt"
	"slices"
	"strings"
)

// Options say how to read a file. The zero value reads UTF-8 and recognises the rest from the first lines.
type Options struct {
	Task              Task      // the layer that is wanted
	Format            Format    // needed only where the file could be two things
	Encoding          string    // a name such as "latin1" or "gb18030"; a byte-order mark overrides it
	Columns           []Column  // what each column of a column file holds, from the left
	PredictedEncoding string    // for [ReadPair], that of the predicted file, if it is not Encoding
	TagNames          []string  // the names of tags that a file of Hugging Face gives as numbers, from 0
	Skip              int       // lines at the top that are not data
	Tokeniser         Tokeniser // how to split plain text; "" is Penn for chunks and entities, and Web for the other tasks
}

// A Format is a way to lay sentences out in a file.
type Format string

// The formats, named as on the command line.
const (
	Columns   Format = "columns"   // a word and its tags a line, and a blank line after each sentence
	CoNLLU    Format = "conllu"    // Universal Dependencies
	CoNLLX    Format = "conllx"    // its forerunner
	PropBank  Format = "propbank"  // document, sentence, index, word, tag, parse bit, frame file, roleset, a column a predicate
	Props     Format = "props"     // CoNLL-2005: perhaps the word, then the predicate's lemma or "-", and a column a predicate
	Brackets  Format = "brackets"  // phrase trees, as in the Penn Treebank
	Text      Format = "text"      // a sentence a line, to be tokenised
	Prose     Format = "prose"     // paragraphs, to be split into sentences and tokenised
	Segmented Format = "segmented" // a sentence a line, split only at white space

	HuggingFace Format = "huggingface" // JSON with tokens and their tags, as the datasets library writes it
	Doccano     Format = "doccano"     // JSON with texts and the offsets of their spans
	LabelStudio Format = "labelstudio" // likewise
	Prodigy     Format = "prodigy"     // likewise
	Brat        Format = "brat"        // standoff: NAME.ann beside NAME.txt
	WebAnno     Format = "webanno"     // TSV 3, which INCEpTION writes too
	WordTag     Format = "wordtag"     // a sentence a line, as in Mira/NNP sings/VBZ
	CoNLL2009   Format = "conll2009"   // dependencies, and semantic roles on head words
	CoNLL2012   Format = "conll2012"   // OntoNotes: tags, trees, entities and semantic roles
	CoNLLUPlus  Format = "conllup"     // CoNLL-U Plus, which names its columns
	Stanza      Format = "stanza"      // CoNLL-U with entities in MISC as ner=S-PER; it is read as any CoNLL-U is
	SpaCy       Format = "spacy"       // likewise, as NE=B-PER
)

// Formats lists the formats, each of which is both read and written.
func Formats() []Format {
	return []Format{
		Columns, CoNLLU, CoNLLX, PropBank, Props, Brackets, Text, Prose, Segmented,
		HuggingFace, Doccano, LabelStudio, Prodigy, Brat, WebAnno, WordTag, CoNLL2009, CoNLL2012, CoNLLUPlus, Stanza, SpaCy,
	}
}

// ParseFormat returns the format of that name, or an error that lists the names.
func ParseFormat(name string) (Format, error) {
	return parseName("format", name, Formats())
}

// A Column is what one column of a column file holds.
type Column string

// The columns, named as on the command line.
const (
	WordColumn     Column = "word"
	POSColumn      Column = "pos"
	XPOSColumn     Column = "xpos"
	ChunkColumn    Column = "chunk"
	NERColumn      Column = "ner"
	SegmentColumn  Column = "segment"  // B, M, E or S for each character
	SentenceColumn Column = "sentence" // a name or number; a new one starts a sentence
	IgnoredColumn  Column = "_"
)

// ParseColumns reads a list such as "_,word,pos,ner".
func ParseColumns(list string) ([]Column, error) {
	known := []Column{WordColumn, POSColumn, XPOSColumn, ChunkColumn, NERColumn, SegmentColumn, SentenceColumn, IgnoredColumn}
	var columns []Column
	for name := range strings.SplitSeq(list, ",") {
		column, err := parseName("column", name, known)
		if err != nil {
			return nil, err
		}
		columns = append(columns, column)
	}
	if i := slices.Index(columns, WordColumn); i < 0 || slices.Contains(columns[i+1:], WordColumn) {
		return nil, fmt.Errorf("the columns %q must name word exactly once", list)
	}
	return columns, nil
}

// checked returns the options with their names in standard form, or the error for one that is unknown.
func (o Options) checked() (_ Options, err error) {
	if o.Skip < 0 || o.Skip >= maxSentenceLines {
		return o, fmt.Errorf("--skip must be from 0 to %d, not %d", maxSentenceLines-1, o.Skip)
	}
	if o.Task != "" {
		if o.Task, err = ParseTask(string(o.Task)); err != nil {
			return o, err
		}
	}
	if o.Format != "" {
		if o.Format, err = ParseFormat(string(o.Format)); err != nil {
			return o, err
		}
	}
	if o.Format == Stanza || o.Format == SpaCy {
		o.Format = CoNLLU
	}
	if err := o.Tokeniser.check(); err != nil {
		return o, err
	}
	if len(o.Columns) > 0 {
		if o.Format != "" && o.Format != Columns {
			return o, fmt.Errorf("--columns describes a column file, not --format %s", o.Format)
		}
		o.Format = Columns
		o.Columns, err = ParseColumns(joinNames(o.Columns, ","))
	}
	return o, err
}
