package problem

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Array is a rectangular array of numbers, in row-major order. In JSON it is nested lists.
type Array struct {
	Shape  []int
	Values []float64
}

// dim is the length of an axis, or 0 if there is no such axis.
func (a Array) dim(axis int) int {
	if axis >= len(a.Shape) {
		return 0
	}
	return a.Shape[axis]
}

// fits reports whether the array has a shape. An empty list hides the axes inside it.
func (a Array) fits(shape []int) bool {
	for axis, length := range shape {
		if axis >= len(a.Shape) || a.Shape[axis] != length {
			return false
		}
		if length == 0 {
			return true
		}
	}
	return len(a.Shape) == len(shape)
}

// MarshalJSON writes nested lists.
func (a Array) MarshalJSON() ([]byte, error) {
	size := 1
	for _, length := range a.Shape {
		size *= length
	}
	if size != len(a.Values) {
		return nil, fmt.Errorf("%d values for shape %v", len(a.Values), a.Shape)
	}
	return appendList(nil, a.Shape, a.Values), nil
}

func appendList(text []byte, shape []int, values []float64) []byte {
	if len(shape) == 0 {
		return strconv.AppendFloat(text, tidy(values[0]), 'g', -1, 64)
	}
	text = append(text, '[')
	for i := range shape[0] {
		if i > 0 {
			text = append(text, ',')
		}
		size := len(values) / shape[0]
		text = appendList(text, shape[1:], values[i*size:][:size])
	}
	return append(text, ']')
}

// tidy rounds away the noise of floating point, so that 0.1 + 0.2 prints as 0.3.
// It keeps 12 decimals or 12 significant digits, whichever is more.
func tidy(x float64) float64 {
	if x == 0 {
		return 0 // not -0
	}
	digits := 12 + max(0, int(math.Log10(math.Abs(x))+1))
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', min(digits, 15), 64), 64)
	return rounded
}

// subscripts writes a shape or an index as [2][3].
func subscripts(indices []int) string {
	var text strings.Builder
	for _, index := range indices {
		fmt.Fprintf(&text, "[%d]", index)
	}
	return text.String()
}
