package corpus

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	sampleLines = 2000 // how far a reader looks to recognise a file
	titleLines  = 10   // how far down the data may start
)

var jsonValue = regexp.MustCompile(`^(\[ *)?\{ *"[^"]*" *:`)

// recognise sets the format, syntax, task and preamble for the file just opened.
func (r *Reader) recognise() error {
	src, skip := r.src, max(r.options.Skip, 0)
	if r.format = r.options.Format; r.format == "" && strings.HasSuffix(strings.TrimSuffix(src.name, ".gz"), ".conllu") {
		r.format = CoNLLU
	}
	var lines []string
	if r.format != Text && r.format != Prose && r.format != Segmented {
		lines = src.sample(skip + sampleLines)
		if lines = lines[min(skip, len(lines)):]; src.err != nil {
			return src.err
		}
	}
	content := slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return trim(line) == "" || strings.HasPrefix(line, "# ") })
	var sample *table
	if r.format == "" && holdsTrees(lines) {
		r.format = Brackets
	}
	if r.format == "" {
		r.format = strictFormat(content, r.options.Task)
	}
	if r.format == "" || r.format == Columns {
		sample = newTable(lines)
	}
	if r.format == "" {
		if jsonValue.MatchString(strings.Join(content[:min(3, len(content))], " ")) {
			return fmt.Errorf("%s: this looks like JSON: write it as a word and its tag a line; if it is plain text, pass --format text", src.name)
		}
		r.format = looseFormat(sample, content, r.options.Task, r.purpose)
	}

	var title int
	switch r.format {
	case Columns:
		c, err := newColumnSyntax(sample, r.options, r.purpose, r.labels)
		if err != nil {
			return fmt.Errorf("%s: %w", src.name, err)
		}
		r.syntax, r.task, title = c, c.task, c.title(sample)
	case CoNLLU, CoNLLX:
		r.syntax, r.task = conlluSyntax{task: r.options.Task, purpose: r.purpose, labels: r.labels}, POS
		title = titleAbove(lines, func(line string) bool {
			return line != "" && line[0] >= '0' && line[0] <= '9' && len(appendFields(nil, line)) > 1
		})
	case PropBank:
		r.syntax, r.task = roleSyntax{propBankLayout, r.purpose}, SRL
		title = titleAbove(lines, func(line string) bool { return isPropBankRow(appendFields(nil, line)) })
	case Props:
		r.syntax, r.task = roleSyntax{propsLayoutOf(content), r.purpose}, SRL
	case Brackets:
		r.syntax, r.task, title = &bracketSyntax{dialect: dialectOf(lines), purpose: r.purpose}, Constituency, titleAbove(lines, opensTree)
	case Prose:
		r.syntax, r.task = &proseSyntax{textSyntax: textSyntax{task: r.options.Task}}, ""
	case Segmented:
		r.syntax, r.task = &textSyntax{segmented: true, task: r.options.Task}, Segment
	case Text:
		r.syntax, r.task = &textSyntax{segmented: r.options.Task == Segment, task: r.options.Task}, ""
	}
	if r.options.Task != "" {
		r.task = r.options.Task
	}
	if r.preamble = skip + title; title > 0 {
		first := lines[slices.IndexFunc(lines, func(line string) bool { return trim(line) != "" })]
		r.notes = append(r.notes, fileNote{src.name, fmt.Sprintf("the text down to line %d (%.40q) is read as a title or header, not as words", r.preamble, first)})
	}
	return nil
}

// strictFormat recognises the formats whose lines have a fixed shape, or returns "".
func strictFormat(content []string, task Task) Format {
	var conll, universal, propBank, props, dashes int
	verb := false
	for _, line := range content {
		if fields := splitCoNLL(nil, line); len(fields) >= 8 && len(fields) <= 10 && isRowID(fields[0]) && (fields[6] == "_" || isNumber(fields[6])) {
			conll++
			if len(fields) == 10 && (universalTags[fields[3]] || fields[3] == "_" || strings.ContainsAny(fields[8]+fields[9], ":=") || !isNumber(fields[0])) {
				universal++
			}
			continue
		}
		fields := appendFields(nil, line)
		last := fields[len(fields)-1]
		switch {
		case isPropBankRow(fields):
			propBank++
		case isRoleCell(last):
			props++
			verb = verb || strings.Contains(line, "(V*")
		case last == "-" && len(fields) <= 2:
			dashes++
		}
	}
	most := func(n int) bool { return n > 0 && 2*n >= len(content) }
	switch {
	case most(conll) && 2*universal >= conll:
		return CoNLLU
	case most(conll):
		return CoNLLX
	case most(propBank):
		return PropBank
	case most(props+dashes) && (verb || task == SRL && dashes > 0):
		return Props
	}
	return ""
}

// looseFormat tells a column file from running text.
func looseFormat(t *table, content []string, task Task, why purpose) Format {
	var letters, han int
	for _, line := range content[:min(len(content), 100)] {
		for _, r := range line {
			if unicode.IsLetter(r) {
				letters++
			}
			if unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
				han++
			}
		}
	}
	unspaced := task == Segment || task == "" && 2*han > letters
	switch {
	case t.holdsColumns(why, unspaced):
		return Columns
	case unspaced:
		return Segmented
	default:
		return Text
	}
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
