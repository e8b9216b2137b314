package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// proseSyntax is paragraphs, with a blank line after each. Their other line breaks are spaces.
type proseSyntax struct {
	textSyntax
	runs []string // what is left of the line in hand, split at white space
}

func (p *proseSyntax) gather(src *source, r *Record) error {
	var sentence []string
	for size := 0; size <= maxTextBytes+1; { // Past that, parse refuses it.
		if len(p.runs) == 0 {
			line, more := src.next()
			if p.runs = strings.Fields(line); !more && src.err != nil {
				return src.err
			} else if !more || len(p.runs) == 0 && sentence != nil {
				break
			}
			continue
		}
		if sentence == nil {
			r.Line = src.number
		} else if endsSentence(sentence[len(sentence)-1], p.runs[0]) {
			break
		}
		size += len(p.runs[0]) + 1
		sentence, p.runs = append(sentence, p.runs[0]), p.runs[1:]
	}
	if sentence != nil {
		r.Lines, r.rows = append(r.Lines, strings.Join(sentence, " ")), append(r.rows, 0)
	}
	return nil
}

// endsSentence reports whether a sentence ends between two runs of characters: the first closes with a stop that
// belongs to no abbreviation, and the second opens with a capital or a digit.
func endsSentence(run, next string) bool {
	run = strings.TrimRight(run, `"')]”’»`)
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(next, `"'([“‘«¿¡*`))
	if len(run) > maxTextBytes || strings.TrimRight(run, ".!?") == run || !unicode.IsUpper(first) && !unicode.IsDigit(first) {
		return false
	}
	words := Tokenise(run + " " + string(first))
	return strings.Trim(words[len(words)-2], ".!?") == ""
}
