package view

import (
	"fmt"
	"math"
	"strings"
	"unicode"
)

var latex = dialect{
	heading: func(text string) string { return `\paragraph{` + escapeLaTeX(text) + `}\mbox{}` },
	paragraph: func(text string) string {
		return `{\footnotesize\raggedright\noindent ` + respell(text, escapeLaTeX, latexCode) + `\par}`
	},
	table: latexTable,
}

// Brackets and stars are in braces because, at the start of a row, they would be an argument of the \\ before them.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `%`, `\%`, `#`, `\#`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `±`, `$\pm$`, `→`, `$\rightarrow$`, missing, `--`,
)

func escapeLaTeX(text string) string { return latexEscapes.Replace(oneLine(text)) }

// latexCode keeps the two hyphens of a flag from becoming a dash.
func latexCode(code string) string {
	return `\texttt{` + strings.ReplaceAll(escapeLaTeX(code), "--", "-{}-") + `}`
}

// Lengths are in points, for a plain article of 10 points in which tables have the size of footnotes.
const (
	lineWidth   = 345.0
	columnGap   = 6.0 // twice \tabcolsep
	linesAPiece = 48  // a page has 57
)

// latexTable gives each column a share of the line, in which its text wraps, and cuts a long table into pieces that fit a page.
func latexTable(g grid) string {
	if g.seam > 0 {
		left, right := g.cut()
		return latexTable(left) + "\n" + latexTable(right)
	}
	g = g.aligned()
	widths := columnWidths(g)
	var columns strings.Builder
	for _, width := range widths {
		fmt.Fprintf(&columns, `p{\dimexpr%.3f\linewidth-2\tabcolsep\relax}`, math.Floor(1000*width/lineWidth)/1000)
	}
	line := func(row []cell, between string) string {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = latexCell(c, g.numeric[i], between)
		}
		return strings.Join(texts, " & ") + ` \tabularnewline`
	}
	var lines []string
	for piece, rows := range latexPieces(g.Rows, widths) {
		lines = append(lines, `\begin{center}\begin{minipage}{\linewidth}\centering`)
		if g.Title != "" && piece == 0 {
			lines = append(lines, `\textbf{`+escapeLaTeX(g.Title)+`}\par\smallskip`)
		}
		lines = append(lines, `\footnotesize\setlength{\tabcolsep}{3pt}`, `\begin{tabular}{`+columns.String()+`}`, `\hline`, line(g.Header, `\par `), `\hline`)
		for _, row := range rows {
			lines = append(lines, line(row, " "))
		}
		lines = append(lines, `\hline`, `\end{tabular}`, `\end{minipage}\end{center}`)
	}
	return strings.Join(lines, "\n")
}

func latexCell(c cell, numeric bool, beforeNote string) string {
	text := escapeLaTeX(c.Text)
	if c.Strong {
		text = `\textbf{` + text + `}`
	}
	if c.Note != "" {
		text += beforeNote + `{\scriptsize ` + escapeLaTeX(c.Note) + `}`
	}
	if numeric {
		return `\raggedleft ` + text
	}
	return `\raggedright ` + text
}

// textWidth is a little over the width of text in Computer Modern of 8 points.
func textWidth(text string) (width float64) {
	for _, r := range text {
		switch {
		case strings.ContainsRune("mwMW→%", r):
			width += 8.6
		case unicode.IsUpper(r) || strings.ContainsRune("+=±", r):
			width += 6.7
		case strings.ContainsRune(" .,:;-()fijlrst", r):
			width += 3.4
		default:
			width += 4.8
		}
	}
	return width
}

// columnWidths gives each column room for its longest word, and shares the rest of the line among those whose cells would still wrap.
func columnWidths(g grid) []float64 {
	least := make([]float64, len(g.numeric))
	wanted := make([]float64, len(g.numeric))
	for _, row := range g.lines() {
		for i, c := range row {
			for word := range strings.FieldsSeq(strings.ReplaceAll(c.String(), "-", "- ")) {
				least[i] = max(least[i], textWidth(word)+columnGap)
			}
		}
	}
	for _, row := range g.Rows {
		for i, c := range row {
			wanted[i] = max(wanted[i], least[i], textWidth(c.String())+columnGap)
			if g.numeric[i] || c.Unbroken { // A figure stays on the line of its spread.
				least[i] = wanted[i]
			}
		}
	}
	needed := 0.0
	extra := 0.0
	for i := range least {
		wanted[i] = max(wanted[i], least[i])
		needed += least[i]
		extra += wanted[i] - least[i]
	}
	widths := make([]float64, len(least))
	for i := range widths {
		widths[i] = least[i] * min(lineWidth/needed, 1)
		if needed < lineWidth && extra > 0 {
			widths[i] += (wanted[i] - least[i]) * min((lineWidth-needed)/extra, 1)
		}
	}
	return widths
}

// latexPieces groups rows by the lines that they will take.
func latexPieces(rows [][]cell, widths []float64) [][][]cell {
	pieces := [][][]cell{nil}
	taken := 0.0
	for _, row := range rows {
		height := 1.0
		for i, c := range row {
			height = max(height, math.Ceil(textWidth(c.String())/max(widths[i]-columnGap, 1)))
		}
		if taken > 0 && taken+height > linesAPiece {
			pieces = append(pieces, nil)
			taken = 0
		}
		taken += height
		pieces[len(pieces)-1] = append(pieces[len(pieces)-1], row)
	}
	return pieces
}
