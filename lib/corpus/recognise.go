package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	sampleLines = 2000 // how far a reader looks to recognise a file
	titleLines  = 10   // how far down the data may start
)

var jsonValue = regexp.MustCompile(`^(\[ *)?\{ *"[^"]*" *:`)

// recognise sets the format, syntax, task and preamble for the file just opened.
func (r *Reader) recognise() error {
	src, skip := r.src, r.options.Skip
	if r.format = r.options.Format; r.format == "" && src.hasExtension(".conllu") {
		r.format = CoNLLU
	}
	var lines []string
	if r.format != Text && r.format != Prose && r.format != Segmented {
		if lines = src.sample(skip, sampleLines); src.err != nil {
			return src.err
		}
	}
	if r.format == "" && holdsTrees(lines) {
		r.format = Brackets
	}
	if cells, ok := sheetSeparator(contentOf(lines)); ok && r.format != Columns && r.format != Brackets {
		src.rewrite(cells.retab)
		lines = src.sample(skip, sampleLines)
		r.notes = append(r.notes, fileNote{src.name, fmt.Sprintf("read as a spreadsheet's cells, split by %s", cells)})
	}
	content := contentOf(lines)
	if r.format == "" {
		r.format = strictFormat(content, r.options.Task)
	}
	var sample *table
	if r.format == "" || r.format == Columns {
		sample = newTable(lines)
	}
	switch {
	case r.format != "":
	case jsonValue.MatchString(strings.Join(content[:min(3, len(content))], " ")):
		return fmt.Errorf("%s: this looks like JSON: write it as a word and its tag a line; if it is plain text, pass --format text", src.name)
	case sample.width == 1 && src.hasExtension(".conll"):
		r.format = Columns
	default:
		r.format = looseFormat(sample, content, r.options.Task, r.purpose)
	}
	title, err := r.chooseSyntax(lines, sample)
	if err != nil {
		return fmt.Errorf("%s: %w", src.name, err)
	}
	r.task, r.preamble = cmp.Or(r.options.Task, r.task), skip+title
	if title > 0 {
		first := lines[slices.IndexFunc(lines, func(line string) bool { return trim(line) != "" })]
		r.notes = append(r.notes, fileNote{src.name, fmt.Sprintf("the text down to line %d (%.40q) is read as a title or header, not as words", r.preamble, first)})
	}
	return nil
}

// contentOf leaves out blank lines, empty rows and comments.
func contentOf(lines []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return trim(line) == "" || strings.HasPrefix(strings.TrimPrefix(line, `"`), "# ") || len(line) > 6 && strings.Trim(line, `,;"`+"\t") == ""
	})
}

// chooseSyntax sets the syntax of the format and the task that the file suggests, and counts the lines above the data.
func (r *Reader) chooseSyntax(lines []string, sample *table) (title int, err error) {
	switch r.format {
	case Columns:
		c, err := newColumnSyntax(sample, r.options, r.purpose, r.labels)
		if err != nil {
			return 0, err
		}
		r.syntax, r.task, title = c, c.task, c.title(sample)
	case CoNLLU, CoNLLX:
		r.syntax, r.task = newCoNLLUSyntax(lines, r.options.Task, r.purpose, r.labels), POS
		title = titleAbove(lines, func(line string) bool {
			return line != "" && line[0] >= '0' && line[0] <= '9' && len(appendFields(nil, line)) > 1
		})
	case PropBank:
		r.syntax, r.task = roleSyntax{propBankLayout, r.purpose}, SRL
		title = titleAbove(lines, func(line string) bool { return isPropBankRow(appendFields(nil, line)) })
	case Props:
		r.syntax, r.task = roleSyntax{propsLayoutOf(contentOf(lines)), r.purpose}, SRL
		title = titleAbove(lines, func(line string) bool { return isPropsRow(appendFields(nil, line)) })
	case Brackets:
		r.syntax, r.task, title = &bracketSyntax{dialect: dialectOf(lines), purpose: r.purpose}, Constituency, titleAbove(lines, opensTree)
	case Prose:
		r.syntax, r.task = &proseSyntax{textSyntax: textSyntax{task: r.options.Task, tokeniser: r.options.Tokeniser}}, ""
	case Segmented:
		r.syntax, r.task = &textSyntax{segmented: true, task: r.options.Task, tokeniser: r.options.Tokeniser}, Segment
	case Text:
		r.syntax, r.task = &textSyntax{segmented: r.options.Task == Segment, task: r.options.Task, tokeniser: r.options.Tokeniser}, ""
	}
	return title, nil
}

// titleAbove counts the lines down to the last stray one above the first row of data. Comments are not stray.
func titleAbove(lines []string, isRow func(string) bool) int {
	title := 0
	for i, line := range lines {
		switch line = trim(line); {
		case isRow(line):
			return title
		case line == "" || markupLine.MatchString(line):
		case i >= titleLines || strings.Contains(line, "*") || strings.Contains(line, "\t_"):
			return 0 // A damaged row, which the parser will name.
		default:
			title = i + 1
		}
	}
	return 0
}
