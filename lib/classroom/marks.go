package classroom

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/trellis/trellis/lib/classroom/internal/program"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// These are nbgrader's words, so that its copy for students and ours are alike.
const (
	solutionMark = "SOLUTION"
	hiddenMark   = "HIDDEN TESTS"
	codeStub     = "// YOUR CODE HERE\n" + program.Stub
	textStub     = "YOUR ANSWER HERE"
)

var (
	markLine = regexp.MustCompile(`^([ \t]*)(?://|<!--) (BEGIN|END) (SOLUTION|HIDDEN TESTS)(?: -->)?\s*$`)
	// nearMark finds a mark that is misspelt, and would otherwise let its secret through.
	nearMark = regexp.MustCompile(`(?i)(//|<!--|#|/\*)\s*(BEGIN|END)[ _-]*(SOL|HID)|(?-i:(BEGIN|END) (SOLUTION|HIDDEN TEST))`)
)

// marked is a cell's source, taken apart at its marks.
type marked struct {
	student, solution string   // the cell in those two copies
	solutions, hidden []string // what the student's lacks
}

func mark(cell ipynb.Cell) (m marked, err error) {
	var student, solution, secret strings.Builder
	open, number := "", 0
	for line := range strings.Lines(string(cell.Source)) {
		number++
		match := markLine.FindStringSubmatch(line)
		switch {
		case match == nil && nearMark.MatchString(line):
			return m, fmt.Errorf("line %d: %q is not a mark such as \"// BEGIN SOLUTION\" on a line of its own", number, strings.TrimSpace(line))
		case match == nil && open == "":
			student.WriteString(line)
			solution.WriteString(line)
		case match == nil:
			secret.WriteString(line)
			solution.WriteString(line)
		case match[2] == "BEGIN" && open == "" && (cell.Type == ipynb.Code || match[3] == solutionMark):
			if open = match[3]; open == solutionMark {
				student.WriteString(stub(cell.Type, match[1]))
			}
		case match[2] == "END" && open == match[3]:
			if open == solutionMark {
				m.solutions = append(m.solutions, secret.String())
			} else {
				m.hidden = append(m.hidden, secret.String())
			}
			secret.Reset()
			open = ""
		default:
			return m, fmt.Errorf("line %d: %s %s is out of place", number, match[2], match[3])
		}
	}
	if open != "" {
		return m, fmt.Errorf("BEGIN %s has no END %s", open, open)
	}
	m.student, m.solution = strings.TrimRight(student.String(), "\n"), strings.TrimRight(solution.String(), "\n")
	return m, nil
}

func stub(kind ipynb.CellType, indent string) string {
	if kind != ipynb.Code {
		return textStub + "\n"
	}
	return indent + strings.ReplaceAll(codeStub, "\n", "\n"+indent) + "\n"
}
