package view

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
)

// Grid is a plain table. Columns of numbers are aligned to the right. The header may be nil.
func Grid(header []string, rows [][]string) View {
	g := grid{Header: cells(header...)}
	for i, row := range rows {
		g.Rows = append(g.Rows, cells(row...))
		if want := len(g.lines()[0]); len(row) != want {
			return failf("view.Grid: row %d has %d cells, not %d", i+1, len(row), want)
		}
	}
	return g.view()
}

// A grid is a table before it is given a format. All its lines are equally long.
type grid struct {
	Title   string
	Header  []cell
	Rows    [][]cell
	Caption string // a remark that goes under it

	seam    int    // if not 0, the column before which a format of fixed width cuts the grid in two
	numeric []bool // by column; set by aligned
}

type cell struct {
	Text, Note string // the note is smaller: under a heading, or after a figure
	Strong     bool
	Unbroken   bool // it is kept on one line
}

func (c cell) String() string { return strings.TrimSpace(c.Text + " " + c.Note) }

// missing stands for a figure that does not exist.
const missing = "–"

func cells(texts ...string) (row []cell) {
	for _, text := range texts {
		row = append(row, cell{Text: text})
	}
	return row
}

// addColumn gives each row one more cell, unless they would all be missing.
func (g *grid) addColumn(heading cell, of func(row int) cell) {
	column := make([]cell, len(g.Rows))
	for row := range column {
		column[row] = of(row)
	}
	if !slices.ContainsFunc(column, func(c cell) bool { return c.Text != missing }) {
		return
	}
	g.Header = append(g.Header, heading)
	for row, c := range column {
		g.Rows[row] = append(g.Rows[row], c)
	}
}

// cut divides the grid at its seam. Both parts have its first column.
func (g grid) cut() (left, right grid) {
	rest := func(row []cell) []cell { return slices.Concat(row[:1], row[g.seam:]) }
	left = grid{Title: g.Title, Header: g.Header[:g.seam]}
	right = grid{Header: rest(g.Header)}
	for _, row := range g.Rows {
		left.Rows = append(left.Rows, row[:g.seam])
		right.Rows = append(right.Rows, rest(row))
	}
	return left, right
}

func (g grid) lines() [][]cell {
	if g.Header == nil {
		return g.Rows
	}
	return append([][]cell{g.Header}, g.Rows...)
}

// figure matches a number with its unit, if it has one, and the marks that stand in for a number.
var figure = regexp.MustCompile(`^(|` + missing + `|NaN|[-+−]?(Inf|∞)|[-+−<]?\.?\d[\d.,]*(e[-+]?\d+)? ?(%|×|[mµn]?s|min|h|[kMG]B)?)$`)

// aligned finds the columns that hold only numbers.
func (g grid) aligned() grid {
	g.numeric = nil
	if lines := g.lines(); len(lines) > 0 {
		for column := range lines[0] {
			numeric := true
			for _, row := range g.Rows {
				numeric = numeric && figure.MatchString(row[column].Text)
			}
			g.numeric = append(g.numeric, numeric)
		}
	}
	return g
}

// Align is the CSS alignment of a column.
func (g grid) Align(column int) string {
	if g.numeric[column] {
		return "right"
	}
	return "left"
}

func (g grid) view() View {
	table := render("grid", g.aligned(), g.String())
	if g.Caption == "" {
		return table
	}
	return Stack(table, remark(g.Caption))
}

// String lays the grid out for a terminal, on which a Chinese character takes two columns.
func (g grid) String() string {
	g = g.aligned()
	var texts [][]string
	add := func(row []cell, part func(cell) string) {
		line := make([]string, len(row))
		for i, c := range row {
			line[i] = oneLine(part(c))
		}
		if strings.Join(line, "") != "" {
			texts = append(texts, line)
		}
	}
	add(g.Header, func(c cell) string { return c.Text })
	add(g.Header, func(c cell) string { return c.Note })
	for _, row := range g.Rows {
		add(row, cell.String)
	}
	widths := make([]int, len(g.numeric))
	for _, line := range texts {
		for i, text := range line {
			widths[i] = max(widths[i], uniseg.StringWidth(text))
		}
	}
	var out []string
	if g.Title != "" {
		out = append(out, oneLine(g.Title))
	}
	for _, line := range texts {
		for i, text := range line {
			if pad := strings.Repeat(" ", widths[i]-uniseg.StringWidth(text)); g.numeric[i] {
				line[i] = pad + text
			} else {
				line[i] = text + pad
			}
		}
		out = append(out, strings.TrimRight(strings.Join(line, "  "), " "))
	}
	return strings.Join(out, "\n")
}

// oneLine turns line breaks, and the other characters that a terminal obeys, into spaces.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
