package view

import (
	"fmt"
	"math"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// Heat is a heat map of values[row][column], with each value written in its cell. Positive values are blue and
// negative ones orange. A cell of -Inf is crossed out, and one of NaN is left empty.
func Heat(title string, rows, columns []string, values [][]float64) View {
	if err := checkShape("values", values, len(rows), len(columns)); err != nil {
		return failf("view.Heat: %w", err)
	}
	return heatMap{title: title, rows: rows, columns: columns, values: values}.view()
}

// Transitions is a heat map of a chain's scores for one tag after another, with the forbidden moves crossed out.
func Transitions(t result.Transitions) View {
	if err := checkShape("Scores", t.Scores, len(t.TagSet), len(t.TagSet)); err != nil {
		return failf("view.Transitions: %w", err)
	}
	return Stack(
		heatMap{rowName: "from", columnName: "to", rows: t.TagSet, columns: t.TagSet, values: t.Scores}.view(),
		note("The score of moving from a row's tag to a column's. Blue favours the move, orange (negative) opposes it, and × forbids it."))
}

func checkShape(name string, values [][]float64, rows, columns int) error {
	if rows == 0 || columns == 0 {
		return fmt.Errorf("%s has no labels for its rows or its columns", name)
	}
	if len(values) != rows {
		return fmt.Errorf("%s has %d rows, not %d", name, len(values), rows)
	}
	for i, row := range values {
		if len(row) != columns {
			return fmt.Errorf("%s[%d] has %d values, not %d", name, i, len(row), columns)
		}
	}
	return nil
}

type heatMap struct {
	title               string
	rowName, columnName string
	rows, columns       []string
	values              [][]float64
	probabilities       bool                      // the scale ends at 1, and negligible values are not written
	outline             func(row, column int) pen // nil, or the zero pen, for none
}

func (h heatMap) view() View {
	const cellHeight, shades = 22.0, 16
	labelFont, numberFont := font{size: 12}, font{size: 10.5}
	scale, format := h.scale()
	cellWidth := 30.0
	for _, row := range h.values {
		for _, v := range row {
			cellWidth = max(cellWidth, math.Ceil(numberFont.width(format(v))+7))
		}
	}
	left, top, overhang := math.Ceil(labelFont.width(h.rows...)+12), 24.0, 4.0
	columnFont := labelFont
	if widest := labelFont.width(h.columns...); widest+6 <= cellWidth || (widest+8)*float64(len(h.columns)) < 420 {
		cellWidth = math.Ceil(max(cellWidth, widest+8))
	} else {
		columnFont.anchor, columnFont.angle = "start", -50
		top, overhang = math.Ceil(0.77*widest+18), 0.65*widest
	}
	var c canvas
	if h.rowName != "" {
		names := font{size: 12, colour: muted, anchor: "start"}
		left, top = max(left, math.Ceil(names.width(h.rowName)+26)), top+18
		c.text(2, top-11, h.rowName+" ↓", names)
		c.text(left, 10, h.columnName+" →", names)
		overhang = max(overhang, names.width(h.columnName)+20-cellWidth*float64(len(h.columns)))
	}
	at := func(row, column int) box {
		return box{left + cellWidth*float64(column), top + cellHeight*float64(row), cellWidth - 1, cellHeight - 1}
	}
	for j, label := range h.columns {
		c.text(at(0, j).x+cellWidth/2, top-10, label, columnFont)
	}
	// Cells of one shade share one path, which keeps a large map small.
	var areas [2*shades + 1]strings.Builder
	var numbers, outlines canvas
	for i, row := range h.values {
		c.text(left-7, at(i, 0).y+cellHeight/2, h.rows[i], font{size: 12, anchor: "end"})
		for j, v := range row {
			b := at(i, j)
			if h.outline != nil && h.outline(i, j).width > 0 {
				outlines.path(h.outline(i, j), box{b.x + 1, b.y + 1, b.width - 2, b.height - 2}.outline())
			}
			x, y := b.x+b.width/2, b.y+b.height/2
			switch {
			case math.IsNaN(v):
			case math.IsInf(v, -1):
				numbers.text(x, y, "×", font{colour: muted})
			default:
				areas[shades+int(math.Round(shades*max(-1, min(1, v/scale))))].WriteString(b.outline())
				if text := format(v); text != "" {
					numbers.text(x, y-1, text, font{})
				}
			}
		}
	}
	for i := range areas {
		switch strength, data := float64(i-shades)/shades, areas[i].String(); {
		case data == "":
		case strength == 0:
			c.fill(rule, 0.3, data)
		case strength > 0:
			c.fill(blue, 0.05+(strongestTint-0.05)*strength, data)
		default:
			c.fill(orange, 0.05-(strongestTint-0.05)*strength, data)
		}
	}
	fmt.Fprintf(&c.shapes, `<g font-size="%s">%s</g>%s`, px(numberFont.size), numbers.shapes.String(), outlines.shapes.String())
	corner := at(len(h.rows), len(h.columns))
	return c.view(h.title, fmt.Sprintf("Heat map of %d rows and %d columns", len(h.rows), len(h.columns)), corner.x+overhang, corner.y+4)
}

// scale returns the magnitude that gets the strongest colour, and how to write a value.
func (h heatMap) scale() (float64, func(float64) string) {
	if h.probabilities {
		return 1, func(p float64) string {
			if p < negligible || math.IsNaN(p) {
				return ""
			}
			return fmt.Sprintf("%.2f", p)
		}
	}
	largest, whole := math.SmallestNonzeroFloat64, true
	for _, row := range h.values {
		for _, v := range row {
			if finite(v) {
				largest, whole = max(largest, math.Abs(v)), whole && v == math.Trunc(v)
			}
		}
	}
	layout := "%.2f"
	switch {
	case largest >= 1e6 || !whole && largest < 0.05:
		layout = "%.2g"
	case whole || largest >= 100:
		layout = "%.0f"
	case largest > 1 && len(h.columns) > 12:
		layout = "%.1f"
	}
	return largest, func(v float64) string {
		text := fmt.Sprintf(layout, v)
		if strings.Trim(text, "-0.") == "" {
			return strings.TrimPrefix(text, "-")
		}
		return text
	}
}

// outline is the SVG path data of b.
func (b box) outline() string {
	return fmt.Sprintf("M%sh%sv%sh-%[2]sz", pxs(b.x, b.y), px(b.width), px(b.height))
}
