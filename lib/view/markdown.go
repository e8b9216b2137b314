package view

import (
	"regexp"
	"strings"
)

var markdown = dialect{
	heading: func(text string) string { return "### " + escapeMarkdown(text) },
	paragraph: func(text string) string {
		text = respell(strings.TrimSpace(text), escapeMarkdown, func(code string) string { return "`" + oneLine(code) + "`" })
		return "- " + listMarker.ReplaceAllString(text, `$1\$2`)
	},
	table: markdownTable,
}

var (
	markdownSyntax = regexp.MustCompile("[\\\\`*_\\[\\]<>|$&~#]")
	listMarker     = regexp.MustCompile(`^(\d*)([-+.)])`)
)

func escapeMarkdown(text string) string { return markdownSyntax.ReplaceAllString(oneLine(text), `\$0`) }

func markdownTable(g grid) string {
	g = g.aligned()
	var lines []string
	if g.Title != "" {
		lines = append(lines, "**"+escapeMarkdown(strings.TrimSpace(g.Title))+"**", "")
	}
	for i, row := range g.lines() {
		texts, rules := make([]string, len(row)), make([]string, len(row))
		for j, c := range row {
			texts[j], rules[j] = escapeMarkdown(c.Text), ":--"
			if c.Strong {
				texts[j] = "**" + texts[j] + "**"
			}
			if c.Note != "" && i == 0 {
				texts[j] += " (" + escapeMarkdown(c.Note) + ")"
			} else if c.Note != "" {
				texts[j] += " " + escapeMarkdown(c.Note)
			}
			if g.numeric[j] {
				rules[j] = "--:"
			}
		}
		lines = append(lines, "| "+strings.Join(texts, " | ")+" |")
		if i == 0 {
			lines = append(lines, "| "+strings.Join(rules, " | ")+" |")
		}
	}
	return strings.Join(lines, "\n")
}
