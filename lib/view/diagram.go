package view

import (
	"cmp"
	"slices"

	"github.com/trellis/trellis/lib/result"
)

// Diagram draws a model's parts, as its Tree or a recipe's Sketch gives them. Vectors flow upwards, along arrows that
// give their size, from the encoders to the head. A part that makes no vectors is drawn inside the one that holds it.
func Diagram(model result.Part) View {
	if model.Title() == "" && model.Parts == nil {
		return failf("view.Diagram: no parts")
	}
	top := model
	caption := "An arrow is a vector for each word, with its size. A count of weights is the part's own."
	if i := slices.IndexFunc(model.Parts, func(p result.Part) bool { return p.Slot == "head" }); i >= 0 {
		// The recipe holds the encoder beside the head, and the head reads it.
		top = model.Parts[i]
		top.Parts = slices.Concat(model.Parts[:i], model.Parts[i+1:], top.Parts)
		if model.Settings != nil {
			caption += " Training: " + distinct(model.Settings, " ", result.Setting.String) + "."
		}
	}
	var c canvas
	root := newCard(top, orange)
	root.drawWithInputs(&c, diagramMargin, diagramMargin)
	title := cmp.Or(model.Name, "A model") + ": " + grouped(float64(model.AllWeights())) + " weights"
	picture := c.view(title, oneLine(model.String()), root.span()+2*diagramMargin, root.depth()+2*diagramMargin)
	return Stack(picture, note(caption))
}

// The measures of a diagram, in pixels.
const (
	diagramMargin = 4.0
	cardPadding   = 9.0
	cardGap       = 10.0
	cardLine      = 16.0
	arrowLength   = 40.0
	settingsWidth = 190.0 // where a card's settings wrap, unless its inner cards make it wider
	innerWidth    = 560.0 // where a row of inner cards wraps
)

var (
	cardTitleFont   = font{size: 13, bold: true, anchor: "start"}
	cardSettingFont = font{size: 11.5, anchor: "start"}
	cardWeightsFont = font{size: 11.5, anchor: "start", colour: muted}
)

// A card is a part as it is drawn.
type card struct {
	part          result.Part
	colour        colour
	settings      []string // wrapped into lines
	inner         []*card
	inputs        []*card // the encoders that it reads, and those that its inner cards read
	x, y          float64 // of an inner card, within its holder's room for them
	width, height float64
}

func newCard(part result.Part, tint colour) *card {
	k := &card{part: part, colour: tint}
	var x, y, bottom float64
	for _, held := range part.Parts {
		if held.Size > 0 {
			k.inputs = append(k.inputs, newCard(held, blue))
			continue
		}
		if isOff(held) {
			continue
		}
		inner := newCard(held, tint)
		if x > 0 && x+inner.width > innerWidth {
			x = 0
			y = bottom + cardGap
		}
		inner.x = x
		inner.y = y
		x += inner.width + cardGap
		bottom = max(bottom, y+inner.height)
		k.width = max(k.width, inner.x+inner.width)
		k.inner = append(k.inner, inner)
		k.inputs = append(k.inputs, inner.inputs...)
	}
	k.evenRows()
	k.settings = wrapSettings(part.Settings, max(k.width, settingsWidth))
	k.width = max(k.width, cardTitleFont.width(k.title()), cardSettingFont.width(k.settings...), cardWeightsFont.width(k.weights())) + 2*cardPadding
	k.height = k.textHeight() + cardPadding
	if k.inner != nil {
		k.height += cardGap/2 + bottom
	}
	return k
}

// isOff reports whether a part that is always there has been set to do nothing, as an empty list of features has.
func isOff(part result.Part) bool {
	isOn := func(s result.Setting) bool { return s.Value != "none" && s.Value != "0" }
	return part.Name == "" && part.Weights == 0 && part.Parts == nil && !slices.ContainsFunc(part.Settings, isOn)
}

func wrapSettings(settings []result.Setting, width float64) (lines []string) {
	for _, setting := range settings {
		if last := len(lines) - 1; last >= 0 && cardSettingFont.width(lines[last]+", "+setting.String()) <= width {
			lines[last] += ", " + setting.String()
		} else {
			lines = append(lines, setting.String())
		}
	}
	return lines
}

// evenRows makes the inner cards of each row as high as the highest.
func (k *card) evenRows() {
	for _, inner := range k.inner {
		for _, other := range k.inner {
			if other.y == inner.y {
				inner.height = max(inner.height, other.height)
			}
		}
	}
}

// title leaves out the slot "below", which the arrows show.
func (k *card) title() string {
	if k.part.Slot == "below" {
		return k.part.Name
	}
	return k.part.Title()
}

func (k *card) weights() string {
	if k.part.Weights == 0 {
		return ""
	}
	return grouped(float64(k.part.Weights)) + " weights"
}

func (k *card) textHeight() float64 {
	lines := 1 + len(k.settings)
	if k.weights() != "" {
		lines++
	}
	return cardPadding + cardLine*float64(lines)
}

// inputsSpan is the width of the card's inputs, side by side.
func (k *card) inputsSpan() float64 {
	width := -cardGap
	for _, input := range k.inputs {
		width += input.span() + cardGap
	}
	return width
}

// span is the width of the card with all that is below it.
func (k *card) span() float64 { return max(k.width, k.inputsSpan()) }

// depth is the height of the card with all that is below it.
func (k *card) depth() float64 {
	below := 0.0
	for _, input := range k.inputs {
		below = max(below, arrowLength+input.depth())
	}
	return k.height + below
}

// drawWithInputs centres the card in its span. A card with several inputs is as wide as they are, so that arrows are straight.
func (k *card) drawWithInputs(c *canvas, left, top float64) {
	if len(k.inputs) > 1 {
		k.width = k.span()
	}
	k.draw(c, left+(k.span()-k.width)/2, top)
	left += (k.span() - k.inputsSpan()) / 2
	tip := top + k.height + 1
	foot := top + k.height + arrowLength
	for _, input := range k.inputs {
		x := left + input.span()/2
		c.line(pen{colour: muted, width: 1.5}, x, foot, x, tip+7)
		c.fill(muted, 1, "M"+pxs(x, tip, x-4, tip+9, x+4, tip+9)+"z")
		c.text(x+8, tip+arrowLength/2+2, grouped(float64(input.part.Size)), font{size: 12, anchor: "start"})
		input.drawWithInputs(c, left, foot)
		left += input.span() + cardGap
	}
}

func (k *card) draw(c *canvas, left, top float64) {
	strength := 0.25
	if k.part.Weights == 0 {
		strength = 0.08
	}
	c.tile(box{left, top, k.width, k.height}, k.colour, strength, pen{colour: k.colour, width: 1.2})
	x := left + cardPadding
	y := top + cardPadding + cardLine/2 - 1
	c.text(x, y, k.title(), cardTitleFont)
	for _, line := range k.settings {
		y += cardLine
		c.text(x, y, line, cardSettingFont)
	}
	if k.weights() != "" {
		c.text(x, y+cardLine, k.weights(), cardWeightsFont)
	}
	for _, inner := range k.inner {
		inner.draw(c, x+inner.x, top+k.textHeight()+cardGap/2+inner.y)
	}
}
