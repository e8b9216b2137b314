package corpus

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// recogniseExchange sets the syntax if the file is in another tool's format: one that the options name, or whose mark it bears.
func (r *Reader) recogniseExchange() (found bool, err error) {
	e := &exchange{task: r.options.Task, tagNames: r.options.TagNames, purpose: r.purpose, labels: r.labels}
	r.format = r.options.Format
	r.preamble = r.options.Skip
	r.task = NER
	switch {
	case jsonReaders[r.format] != nil, r.format == "" && opensJSON(r.src, r.preamble):
		err = r.openJSON(e)
	case r.format == Brat, r.format == "" && strings.HasSuffix(r.src.name, ".ann"):
		r.format = Brat
		err = r.openBrat(e)
	default:
		if r.format == "" {
			r.format = markedFormat(r.src.sample(r.preamble, sampleLines))
		}
		if err = r.openRows(e); r.syntax == nil && err == nil {
			return false, nil
		}
	}
	r.task = cmp.Or(r.options.Task, r.task)
	return true, err
}

// markedFormat names the format whose mark the first lines bear, or returns "".
func markedFormat(lines []string) Format {
	first := slices.IndexFunc(lines, func(line string) bool { return rowSyntax{}.kind(line, "") == wordLine })
	names := plusColumns(lines)
	switch {
	case first < 0:
		return ""
	case strings.HasPrefix(lines[0], webAnnoMark):
		return WebAnno
	case names != nil && strings.Join(names, " ") != standardColumns:
		return CoNLLUPlus
	case conll2012Row.MatchString(trim(lines[first])):
		return CoNLL2012
	case conll2009Row.MatchString(trim(lines[first])):
		return CoNLL2009
	case holdsWordTags(contentOf(lines)):
		return WordTag
	}
	return ""
}

// openRows sets the syntax, and the task that the file suggests, if the format is one of another tool that is made of lines.
func (r *Reader) openRows(e *exchange) error {
	switch r.format {
	case WebAnno:
		syntax := newWebAnnoSyntax(e, r.src.sample(r.preamble, sampleLines))
		r.syntax = syntax
		r.task = syntax.suggestedTask()
	case CoNLLUPlus:
		syntax, err := newPlusSyntax(e, plusColumns(r.src.sample(r.preamble, 1)))
		if err != nil {
			return fmt.Errorf("%s: %w", r.src.name, err)
		}
		r.syntax = syntax
		r.task = syntax.suggestedTask()
	case CoNLL2009:
		r.syntax = conll2009Syntax{rowSyntax{e}}
		r.task = SRL
	case CoNLL2012:
		r.syntax = conll2012Syntax{rowSyntax{e}}
		r.task = SRL
	case WordTag:
		r.syntax = wordTagSyntax{e}
		r.task = wordTagTask(contentOf(r.src.sample(r.preamble, sampleLines)))
		e.task = cmp.Or(e.task, r.task)
	}
	return nil
}
