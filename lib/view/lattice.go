package view

import (
	"fmt"
	"strings"
)

// A LatticeArc stands for the segment symbols[Start:End].
type LatticeArc struct {
	Start, End int
	Label      string
	Best       bool // drawn solid and bold; the others are dashed
}

// Lattice draws one step of a dynamic program over segments. There is a box at each of the len(symbols)+1 places where
// a segment can start or end. The first boxes hold the values that are known so far, and each arc joins two boxes.
func Lattice(symbols []string, values []float64, arcs []LatticeArc) View {
	n := len(symbols)
	if n == 0 {
		return failf("view.Lattice: no symbols")
	}
	if len(values) > n+1 {
		return failf("view.Lattice: %d values for the %d places around %d symbols", len(values), n+1, n)
	}
	widest := 0
	for _, arc := range arcs {
		if arc.Start < 0 || arc.End <= arc.Start || arc.End > n {
			return failf("view.Lattice: %d:%d is not a segment of %d symbols", arc.Start, arc.End, n)
		}
		widest = max(widest, arc.End-arc.Start)
	}
	const boxWidth, boxHeight, rise, margin = 42.0, 22.0, 22.0, 4.0
	symbolFont := font{size: 15}
	pitch := boxWidth + symbolFont.width(symbols...) + 14
	x := func(place int) float64 { return margin + boxWidth/2 + pitch*float64(place) }
	foot := 16 + rise*float64(widest)

	var c canvas
	described := []string{"Lattice over " + strings.Join(symbols, " ")}
	for _, arc := range arcs {
		stroke := pen{colour: muted, width: 1.2, dashes: "4 3"}
		if arc.Best {
			stroke = pen{colour: blue, width: 2.5}
		}
		// A cubic curve reaches three quarters of the way to its control points.
		control := foot - rise*float64(arc.End-arc.Start)*4/3
		c.path(stroke, "M"+pxs(x(arc.Start), foot)+"C"+pxs(x(arc.Start), control, x(arc.End), control, x(arc.End), foot))
		described = append(described, strings.TrimSpace(fmt.Sprintf("%d:%d %s", arc.Start, arc.End, arc.Label)))
	}
	for _, arc := range arcs {
		top := foot - rise*float64(arc.End-arc.Start)
		c.text((x(arc.Start)+x(arc.End))/2, top, arc.Label, font{size: 11.5, bold: arc.Best, halo: true})
	}
	middle := foot + boxHeight/2
	for place := range n + 1 {
		b := boxAround(x(place), middle, boxWidth, boxHeight)
		if place < len(values) {
			c.tile(b, blue, 0.2, pen{colour: blue, width: 1.2})
			c.text(x(place), middle, fmt.Sprintf("%.2f", values[place]), font{size: 12})
		} else {
			c.tile(b, blue, 0, pen{colour: rule, width: 1})
		}
		c.text(x(place), middle+boxHeight, fmt.Sprint(place), font{size: 10.5, colour: muted})
		if place < n {
			c.text(x(place)+pitch/2, middle, symbols[place], symbolFont)
		}
	}
	return c.view("", strings.Join(described, "; "), x(n)+boxWidth/2+margin, middle+boxHeight+12)
}
