package corpus

import "fmt"

// A Task is something that a model predicts about a sentence.
type Task string

// The tasks, named as on the command line.
const (
	POS          Task = "pos"
	Chunk        Task = "chunk"
	NER          Task = "ner"
	Segment      Task = "segment"
	SRL          Task = "srl"
	Dependency   Task = "dependency"
	Constituency Task = "constituency"
)

// A Sentence is words and the layers of annotation that their source had.
// A layer that the source lacks is nil; one that is there but has nothing to mark is empty.
type Sentence struct {
	Words     []string `json:"words"`
	POS       []string `json:"pos,omitzero"`  // one a word; UPOS in CoNLL-U
	XPOS      []string `json:"xpos,omitzero"` // one a word
	Chunks    []Span   `json:"chunks,omitzero"`
	Entities  []Span   `json:"entities,omitzero"`
	Frames    []Frame  `json:"frames,omitzero"`
	Heads     []int    `json:"heads,omitzero"` // one a word; words count from 1 here, 0 is the root, and see UnknownHead
	Relations []string `json:"relations,omitzero"`
	Tree      *Tree    `json:"tree,omitzero"`

	// The words, in order and counted from 0, whose span tag was [Unannotated]. No span covers them.
	UnannotatedChunks   []int `json:"unannotated_chunks,omitzero"`
	UnannotatedEntities []int `json:"unannotated_entities,omitzero"`

	Choices []Choice `json:"choices,omitzero"` // for some of the words that are not annotated

	Origin Origin `json:"-"`
}

// An Origin is where a sentence was read. It is zero for a sentence that came from no file.
type Origin struct {
	File     string
	Line     int // of the first word, from 1
	Document int // how many document marks, such as -DOCSTART- or "# newdoc", the file has above it
}

// String is "file:line", or "" for the zero Origin.
func (o Origin) String() string {
	if o.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", o.File, o.Line)
}

// A Span labels the words Start to End-1, counted from 0.
type Span struct {
	Start int    `json:"start"`
	End   int    `json:"end"`
	Label string `json:"label"`
}

// A Frame is one predicate and its semantic roles.
type Frame struct {
	Predicate int    `json:"predicate"` // the word's index, from 0
	Roleset   string `json:"roleset,omitzero"`
	Arguments []Span `json:"arguments"` // in order, with the predicate's own span, labelled V
}

// A Tree is a phrase over its children, or a part-of-speech tag over one word. A sentence's tree, as any reader
// gives it, has one root labelled TOP and no traces or function tags, and its leaves hold the sentence's words, unescaped.
type Tree struct {
	Label    string  `json:"label"`
	Word     string  `json:"word,omitzero"`
	Children []*Tree `json:"children,omitzero"`
}

// A Corpus is the three splits that a model is trained, tuned and scored on.
type Corpus struct {
	Name             string
	Task             Task // what a model learns from it
	Train, Dev, Test []Sentence
	HeldOut          []int    // if Dev was held out of the training sentences, its places among them, in order and from 0
	Punctuation      []string // the tags that parsers' scores leave out; nil means those that [PunctuationTags] finds
	Synthetic        bool     // drawn from a grammar, not written by people
	Open             bool     // its licence lets a shared page quote its sentences
	Notes            []string // what a reader of its scores should know, such as how dev was split off
}
