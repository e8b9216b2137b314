package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// roleColumns writes the column that names the predicates, then a column for each, in the order of the words.
func roleColumns(s Sentence) [][]string {
	columns := [][]string{slices.Repeat([]string{"-"}, len(s.Words))}
	for _, frame := range s.framesInOrder() {
		name := cmp.Or(frame.Roleset, strings.Join(strings.Fields(s.Words[frame.Predicate]), "_"))
		if name == "-" || name == "" {
			name = "_"
		}
		columns[0][frame.Predicate] = name
		cells := slices.Repeat([]string{"*"}, len(s.Words))
		for _, span := range frame.Arguments {
			cells[span.Start] = "(" + span.Label + "*"
			cells[span.End-1] += ")"
		}
		columns = append(columns, cells)
	}
	return columns
}

func (l roleSyntax) fill(r *Record, task Task, predicted Sentence) ([]string, error) {
	replace, with := -1, []string(nil)
	switch {
	case task == SRL:
		predicted.Frames = slices.Clone(predicted.Frames)
		for i, frame := range predicted.Frames {
			if k := slices.IndexFunc(r.Sentence.Frames, func(f Frame) bool { return f.Predicate == frame.Predicate }); k >= 0 && frame.Roleset == "" {
				predicted.Frames[i].Roleset = r.Sentence.Frames[k].Roleset
			}
		}
	case task == POS && l.tag >= 0:
		replace, with = l.tag, predicted.POS
	case task == Constituency && l.bit >= 0:
		replace, with = l.bit, predicted.Tree.bits()
	default:
		return nil, fmt.Errorf("a file of semantic roles has no column for the task %s: give plain text or a column file", task)
	}
	rows, roles := r.wordLines(), roleColumns(predicted)
	for i, row := range rows {
		fields := l.split(row)
		if replace >= 0 {
			fields[replace] = with[i]
		} else {
			fields = fields[:l.roleset]
			for _, column := range roles {
				fields = append(fields, column[i])
			}
		}
		if err := checkFields(fields, ""); err != nil {
			return nil, err
		}
		gap := " "
		if strings.Contains(row, "\t") || !hasSpace(trim(row)) {
			gap = "\t"
		}
		rows[i] = strings.Join(fields, gap)
	}
	return r.withRows(rows), nil
}

// propBankRows writes s as sentence number of a document named "-".
func propBankRows(s Sentence, number int) ([]string, error) {
	n := len(s.Words)
	dashes := slices.Repeat([]string{"-"}, n)
	tags, bits, indices, files := dashes, dashes, make([]string, n), make([]string, n)
	if s.POS != nil {
		tags = s.POS
	}
	if s.Tree != nil {
		tags, bits = nil, s.Tree.bits()
		for _, leaf := range s.Tree.Leaves() {
			tags = append(tags, leaf.Label)
		}
	}
	if len(bits) != n {
		return nil, errors.New("the tree does not have one leaf a word")
	}
	roles := roleColumns(s)
	for i := range n {
		indices[i] = strconv.Itoa(i)
		files[i], _, _ = strings.Cut(roles[0][i], ".")
		files[i] = cmp.Or(files[i], "_")
	}
	numbers := slices.Repeat([]string{strconv.Itoa(number)}, n)
	return joinColumns(append([][]string{dashes, numbers, indices, s.Words, tags, bits, files}, roles...))
}
