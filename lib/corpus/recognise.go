package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	sampleLines = 2000 // how far a reader looks to recognise a file
	titleLines  = 10   // how far down the data may start
)

// recognise sets the format, syntax, task and preamble for the file just opened.
func (r *Reader) recognise() error {
	if found, err := r.recogniseExchange(); found {
		return err
	}
	if r.purpose == asPrediction && r.recogniseAnswers() {
		return nil
	}
	src, skip := r.src, r.options.Skip
	r.format = r.options.Format
	var lines []string
	if r.format != Text && r.format != Prose && r.format != Segmented {
		if lines = src.sample(skip, sampleLines); src.err != nil {
			return src.err
		}
	}
	if r.format == "" && src.hasExtension(".conllu") {
		r.format = CoNLLU
	}
	if r.format == "" && !rankedTrees.MatchString(strings.Join(lines[:min(len(lines), 1)], "")) && holdsTrees(lines) {
		r.format = Brackets
	}
	if cells, ok := sheetSeparator(contentOf(lines)); ok && r.format != Columns && r.format != Brackets {
		src.rewrite(cells.retab)
		lines = src.sample(skip, sampleLines)
		r.note("read as a spreadsheet's cells, split by %s", cells)
	}
	sample, err := r.chooseFormat(lines)
	if err != nil {
		return fmt.Errorf("%s: %w", src.name, err)
	}
	title, err := r.chooseSyntax(lines, sample)
	if err != nil {
		return fmt.Errorf("%s: %w", src.name, err)
	}
	r.task = cmp.Or(r.options.Task, r.task)
	r.preamble = skip + title
	if title > 0 {
		first := lines[slices.IndexFunc(lines, func(line string) bool { return trim(line) != "" })]
		r.note("the text down to line %d (%.40q) is read as a title or header, not as words", r.preamble, first)
	}
	return nil
}

// chooseFormat sets the format, unless it is known. For a column file it returns the lines as a table.
func (r *Reader) chooseFormat(lines []string) (_ *table, err error) {
	if r.format == Columns {
		return newTable(lines), nil
	}
	if r.format != "" {
		return nil, nil
	}
	if err := refuseUnread(lines); err != nil {
		return nil, err
	}
	content := contentOf(lines)
	if r.format = strictFormat(content, r.options.Task); r.format != "" {
		return nil, nil
	}
	t := newTable(lines)
	if t.width == 1 && r.src.hasExtension(".conll") {
		r.format = Columns
		return t, nil
	}
	r.format, err = looseFormat(t, content, r.options.Task, r.purpose)
	if r.format == Columns && t.width == 1 && t.blocks == 1 {
		r.note("its lines of one word each are read as one sentence; if each is a sentence, pass --format text")
	}
	return t, err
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
