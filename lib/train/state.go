package train

// A State is all that a learner has learned.
type State struct {
	Vocabularies []Vocabulary `json:"vocabularies,omitzero"`
	Arrays       []Array      `json:"arrays"`
}

// A Vocabulary is a named list of symbols, in the order of their numbers.
type Vocabulary struct {
	Name    string   `json:"name"`
	Symbols []string `json:"symbols"`
}

// An Array is a named block of weights, in row-major order.
type Array struct {
	Name   string    `json:"name"`
	Dims   []int     `json:"dims"`
	Values []float32 `json:"-"`
}
