package result

import (
	"fmt"
	"strings"
)

// A Part is one node of a recipe: an encoder, a scorer, a head or a loss, with its settings and the parts that it holds.
// The root stands for the recipe itself.
type Part struct {
	Slot     string    `json:"slot,omitzero"` // its role in the part that holds it, such as "encoder"
	Name     string    `json:"name,omitzero"` // such as "bilstm"; empty where the slot takes only one kind of part
	Settings []Setting `json:"settings,omitzero"`
	Parts    []Part    `json:"parts,omitzero"`

	// These are known once the recipe has been built for a corpus.
	Size    int `json:"size,omitzero"`    // of an encoder's vectors
	Weights int `json:"weights,omitzero"` // its own, without those of its parts
}

// Title is the slot and the name, such as "encoder: bilstm".
func (p Part) Title() string {
	if p.Slot == "" || p.Name == "" {
		return p.Slot + p.Name
	}
	return p.Slot + ": " + p.Name
}

// AllWeights counts its own weights and those of its parts.
func (p Part) AllWeights() int {
	total := p.Weights
	for _, part := range p.Parts {
		total += part.AllWeights()
	}
	return total
}

// Sizes says what is known of the part's sizes, such as "200 numbers a word, 161600 weights".
func (p Part) Sizes() string {
	var sizes []string
	if p.Size > 0 {
		sizes = append(sizes, fmt.Sprintf("%d numbers a word", p.Size))
	}
	if p.Weights > 0 {
		sizes = append(sizes, fmt.Sprintf("%d weights", p.Weights))
	}
	return strings.Join(sizes, ", ")
}

// String writes the tree with a line for each part, indented under the part that holds it.
func (p Part) String() string {
	var text strings.Builder
	text.WriteString(p.Title())
	for _, setting := range p.Settings {
		text.WriteString(" " + setting.String())
	}
	if sizes := p.Sizes(); sizes != "" {
		text.WriteString("  [" + sizes + "]")
	}
	for _, part := range p.Parts {
		text.WriteString("\n  " + strings.ReplaceAll(part.String(), "\n", "\n  "))
	}
	return text.String()
}
