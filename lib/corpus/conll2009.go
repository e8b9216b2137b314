package corpus

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// The columns of CoNLL-2009 that Trellis reads. Each of the tag, head and relation has a predicted twin after it.
const (
	c09Form      = 1
	c09POS       = 4
	c09Head      = 8
	c09Relation  = 10
	c09Predicate = 12 // Y or _
	c09Roleset   = 13 // A column a predicate follows.
)

var conll2009Row = regexp.MustCompile(`\A1([ \t]+\S+){7}([ \t]+(\d+|_)){2}([ \t]+\S+){2}[ \t]+[Y_]([ \t]|$)`)

// conll2009Syntax has dependencies, and semantic roles on the head words of their arguments.
type conll2009Syntax struct{ rowSyntax }

func (c conll2009Syntax) parse(r *Record) error {
	columns, err := r.columns(c09Predicate + 1)
	if err != nil {
		return err
	}
	for i, id := range columns[0] {
		if id != strconv.Itoa(i+1) {
			return r.errorf(i, "the ID is %q where word %d is due", id, i+1)
		}
	}
	goldOrPredicted := func(k int) []string {
		if filled(columns[k]) == nil {
			return columns[k+1]
		}
		return columns[k]
	}
	s := &r.Sentence
	s.Words = columns[c09Form]
	s.POS = filled(goldOrPredicted(c09POS))
	if err := c.setHeads(r, goldOrPredicted(c09Head), goldOrPredicted(c09Relation)); err != nil {
		return err
	}
	s.Frames = []Frame{}
	for i, mark := range columns[c09Predicate] {
		frame := Frame{Predicate: i, Arguments: []Span{{Start: i, End: i + 1, Label: "V"}}}
		if len(columns) > c09Roleset && columns[c09Roleset][i] != "_" {
			frame.Roleset = columns[c09Roleset][i]
		}
		if mark == "Y" || frame.Roleset != "" {
			s.Frames = append(s.Frames, frame)
		}
	}
	roles := columns[min(c09Roleset+1, len(columns)):]
	if len(roles) == 0 && c.purpose == asInput {
		return nil
	}
	if len(roles) != len(s.Frames) {
		return r.errorf(0, "the sentence has %d predicates but %d columns of roles", len(s.Frames), len(roles))
	}
	for k, column := range roles {
		frame := &s.Frames[k]
		frame.Arguments = nil
		for i, role := range column {
			if i == frame.Predicate && role != "_" {
				c.add(ownRoles, 1)
			}
			if i == frame.Predicate {
				role = "V"
			}
			if role != "_" {
				frame.Arguments = append(frame.Arguments, Span{Start: i, End: i + 1, Label: role})
			}
		}
	}
	return nil
}

const ownRoles = "roles left out because they cover their own predicate"

// conll2009Rows puts each role on the first word of its argument whose head is outside it.
func conll2009Rows(s Sentence) ([]string, error) {
	n := len(s.Words)
	blank := repeated("_", n)
	columns := slices.Repeat([][]string{blank}, c09Roleset+1)
	columns[0] = numbersFrom(1, n)
	columns[c09Form] = s.Words
	if s.POS != nil {
		columns[c09POS] = s.POS
	}
	if s.Heads != nil {
		arcs, err := taskColumns(Dependency, s, notation{})
		if err != nil {
			return nil, err
		}
		columns[c09Head] = arcs[0]
		columns[c09Relation] = arcs[1]
	}
	columns[c09Predicate] = slices.Clone(blank)
	columns[c09Roleset] = slices.Clone(blank)
	for _, frame := range s.framesInOrder() {
		columns[c09Predicate][frame.Predicate] = "Y"
		columns[c09Roleset][frame.Predicate] = cmp.Or(frame.Roleset, "_")
		roles := slices.Clone(blank)
		for _, span := range frame.Arguments {
			if span.Label == "V" {
				continue
			}
			if s.Heads == nil && span.End-span.Start > 1 {
				return nil, fmt.Errorf("CoNLL-2009 marks the head of an argument, and without dependencies that of %s is unknown: try conll2012", span.Label)
			}
			head := span.Start
			for head < span.End-1 && s.Heads[head] > span.Start && s.Heads[head] <= span.End {
				head++
			}
			roles[head] = span.Label
		}
		columns = append(columns, roles)
	}
	return joinColumns(columns)
}

func (s Sentence) framesInOrder() []Frame {
	return slices.SortedStableFunc(slices.Values(s.Frames), func(a, b Frame) int { return a.Predicate - b.Predicate })
}
