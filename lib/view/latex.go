package view

import "strings"

var latex = dialect{
	heading: func(text string) string { return `\paragraph{` + escapeLaTeX(text) + `}\mbox{}` },
	paragraph: func(text string) string {
		return `{\footnotesize\noindent ` + respell(text, escapeLaTeX, latexCode) + `\par}`
	},
	table: latexTable,
}

// Brackets and stars are in braces because, at the start of a row, they would be an argument of the \\ before them.
var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, `{`, `\{`, `}`, `\}`, `$`, `\$`, `&`, `\&`, `%`, `\%`, `#`, `\#`, `_`, `\_`,
	`^`, `\textasciicircum{}`, `~`, `\textasciitilde{}`, `<`, `\textless{}`, `>`, `\textgreater{}`, `|`, `\textbar{}`,
	`[`, `{[}`, `]`, `{]}`, `*`, `{*}`, `±`, `$\pm$`, missing, `--`,
)

func escapeLaTeX(text string) string { return latexEscapes.Replace(oneLine(text)) }

// latexCode keeps the two hyphens of a flag from becoming a dash.
func latexCode(code string) string {
	return `\texttt{` + strings.ReplaceAll(escapeLaTeX(code), "--", "-{}-") + `}`
}

func latexTable(g grid) string {
	g = g.aligned()
	var columns strings.Builder
	for i := range g.numeric {
		columns.WriteByte(g.Align(i)[0])
	}
	line := func(row []cell, part func(cell) string) string {
		texts := make([]string, len(row))
		for i, c := range row {
			texts[i] = part(c)
		}
		return strings.Join(texts, " & ") + ` \\`
	}
	small := func(text string) string {
		if text == "" {
			return ""
		}
		return `{\footnotesize ` + escapeLaTeX(text) + `}`
	}
	lines := []string{`\begin{center}`}
	if g.Title != "" {
		lines = append(lines, `\textbf{`+escapeLaTeX(g.Title)+`}\par\smallskip`)
	}
	lines = append(lines, `\begin{tabular}{`+columns.String()+`}`, `\hline`, line(g.Header, func(c cell) string { return escapeLaTeX(c.Text) }))
	if distinct(g.Header, "", func(c cell) string { return c.Note }) != "" {
		lines = append(lines, line(g.Header, func(c cell) string { return small(c.Note) }))
	}
	lines = append(lines, `\hline`)
	for _, row := range g.Rows {
		lines = append(lines, line(row, func(c cell) string {
			text := escapeLaTeX(c.Text)
			if c.Strong {
				text = `\textbf{` + text + `}`
			}
			return strings.TrimSpace(text + " " + small(c.Note))
		}))
	}
	return strings.Join(append(lines, `\hline`, `\end{tabular}`, `\end{center}`), "\n")
}
