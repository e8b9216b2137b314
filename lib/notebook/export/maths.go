package export

import (
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"
)

// A formula is TeX, with the text that held it.
type formula struct {
	source, tex string
	display     bool
}

// Inline mathematics follows Pandoc's rule, with no space inside either dollar and no digit after the last.
// That leaves "$5 or $6" and "PRP$ and WP$" as text.
var (
	displayMaths = regexp.MustCompile(`(?s)^\$\$(.+?)\$\$`)
	inlineMaths  = regexp.MustCompile(`(?s)^\$((?:\\.|[^\\$\s])(?:(?:\\.|[^\\$])*(?:\\.|[^\\$\s]))?)\$(?:\D|$)`)
	environment  = regexp.MustCompile(`^\\begin(\{[a-z]+\*?\})`)
)

// The placeholder of formula i is a word, in which Markdown finds nothing to change.
const placeholder = "TRELLISFORMULA"

// liftMaths replaces each formula with a placeholder, because Markdown would misread the _, *, | and \\ in it.
func liftMaths(source string) (lifted string, formulas []formula) {
	inCode := codeBlocks(source)
	var out strings.Builder
	for at := 0; at < len(source); {
		rest, length := source[at:], 1
		switch f, ok := formulaAt(rest); {
		case inCode[at]:
		case ok:
			out.WriteString(placeholder + strconv.Itoa(len(formulas)) + "X")
			formulas, at = append(formulas, f), at+len(f.source)
			continue
		case strings.HasPrefix(rest, `\\$`): // Jupyter's way to write a dollar sign
			out.WriteString(`\$`)
			at += 3
			continue
		case rest[0] == '\\':
			length = min(2, len(rest))
		case rest[0] == '`':
			length = codeSpan(rest)
		}
		out.WriteString(rest[:length])
		at += length
	}
	return out.String(), formulas
}

// formulaAt finds a formula at the very start of text.
func formulaAt(text string) (formula, bool) {
	if text[0] != '$' && text[0] != '\\' {
		return formula{}, false
	}
	if found := displayMaths.FindStringSubmatch(text); found != nil {
		return formula{found[0], found[1], true}, true
	}
	if found := inlineMaths.FindStringSubmatch(text); found != nil && !strings.Contains(found[1], "\n\n") && !strings.Contains(found[1], "`") {
		return formula{"$" + found[1] + "$", found[1], false}, true
	}
	if found := environment.FindStringSubmatch(text); found != nil {
		if body, _, closed := strings.Cut(text, `\end`+found[1]); closed {
			whole := body + `\end` + found[1]
			return formula{whole, whole, true}, true
		}
	}
	return formula{}, false
}

// codeSpan is the length of the inline code that starts text, or of its opening backticks if the paragraph never closes them.
func codeSpan(text string) int {
	paragraph, _, _ := strings.Cut(text, "\n\n")
	ticks := len(text) - len(strings.TrimLeft(text, "`"))
	if end := strings.Index(paragraph[ticks:], text[:ticks]); end >= 0 {
		return end + 2*ticks
	}
	return ticks
}

// codeBlocks marks the bytes of source that are in fenced or indented code, with their fences.
func codeBlocks(source string) []bool {
	inCode := make([]bool, len(source))
	for _, node := range nodesIn[ast.Node](markdown.Parser().Parse(text.NewReader([]byte(source)))) {
		if kind := node.Kind(); kind != ast.KindCodeBlock && kind != ast.KindFencedCodeBlock || node.Lines().Len() == 0 {
			continue
		}
		start, stop := node.Lines().At(0).Start, node.Lines().At(node.Lines().Len()-1).Stop
		if node.Kind() == ast.KindFencedCodeBlock {
			opening := strings.LastIndexByte(source[:start], '\n')
			closing, _, _ := strings.Cut(source[stop:], "\n")
			start, stop = strings.LastIndexByte(source[:max(0, opening)], '\n')+1, stop+len(closing)
		}
		for i := start; i < stop; i++ {
			inCode[i] = true
		}
	}
	return inCode
}

var (
	placeholders       = regexp.MustCompile(placeholder + `(\d+)X`)
	tagsOrPlaceholders = regexp.MustCompile(`<[^>]*>|` + placeholders.String())
)

// restoreMaths typesets the formulas into page. Inside a tag, as in a link's address, it puts their source back.
func restoreMaths(page string, formulas []formula, typeset func(formula) (string, error)) (string, error) {
	var failure error
	page = tagsOrPlaceholders.ReplaceAllStringFunc(page, func(match string) string {
		return placeholders.ReplaceAllStringFunc(match, func(mark string) string {
			i, err := strconv.Atoi(mark[len(placeholder) : len(mark)-1])
			if err != nil || i >= len(formulas) || failure != nil {
				return mark
			}
			if match[0] == '<' {
				return html.EscapeString(formulas[i].source)
			}
			mark, failure = typeset(formulas[i])
			return mark
		})
	})
	return page, failure
}
