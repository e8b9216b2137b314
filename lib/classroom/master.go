package classroom

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/classroom/internal/program"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// A Master is an assignment as its author wrote it, with its solution and hidden tests.
type Master struct {
	Name      string     `json:"name"`  // of its file, without .ipynb
	Title     string     `json:"title"` // its first heading
	Exercises []Exercise `json:"exercises"`
	Questions []Question `json:"questions"`

	cells []masterCell
	blind blindSource
}

// An Exercise earns all of its points or none, by one check.
type Exercise struct {
	Name   string   `json:"name"`
	Points float64  `json:"points"`
	MayUse []string `json:"may_use,omitzero"` // import paths
	Blind  bool     `json:"blind,omitzero"`   // its check reads the blind file
	Check  string   `json:"check,omitzero"`   // the statements of its check; only a [Key] has them
}

// A Question is answered in prose, and marked by a person.
type Question struct {
	Name   string  `json:"name"`
	Points float64 `json:"points"`
}

// A masterCell is a cell, and the exercise or question that it stands for, if any.
type masterCell struct {
	ipynb.Cell
	marked
	name   string
	points float64
}

var (
	fileName     = regexp.MustCompile(`^\w[\w.-]*$`)
	titleLine    = regexp.MustCompile(`(?m)^# (.+)`)
	checkLine    = regexp.MustCompile(`(?m)^// Check: ([\w-]+), (\d+(?:\.\d+)?) points?$`)
	checkCall    = regexp.MustCompile(`\bcheck\.(Run|Within)\(`)
	mayUseLine   = regexp.MustCompile(`(?m)^// May use: (.+)$`)
	blindLine    = regexp.MustCompile(`(?m)^// Blind: ([1-9]\d{0,6}) sentences of (\S+)$`)
	questionLine = regexp.MustCompile(`^\*\*Answer: ([\w-]+), (\d+(?:\.\d+)?) points?\.\*\*`)
)

// ReadMaster reads the master notebook in a file of fsys. An error names the cell whose marks are at fault.
func ReadMaster(fsys fs.FS, file string) (*Master, error) {
	f, err := fsys.Open(file)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m := &Master{Name: strings.TrimSuffix(path.Base(file), ".ipynb")}
	n, err := ipynb.Read(f)
	if err == nil {
		err = m.read(n)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return m, nil
}

func (m *Master) read(n *ipynb.Notebook) error {
	if !fileName.MatchString(m.Name) {
		return errors.New("a master's name may have only letters, digits, dots, hyphens and underscores")
	}
	for i, cell := range n.Cells {
		marked, err := mark(cell)
		if err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
		m.cells = append(m.cells, masterCell{Cell: cell, marked: marked})
		if title := titleLine.FindStringSubmatch(marked.student); title != nil && m.Title == "" && cell.Type == ipynb.Markdown {
			m.Title = title[1]
		}
	}
	given := program.Read("cell", m.given())
	if len(given.Faults) > 0 {
		return fmt.Errorf("the student's copy does not parse (is a solution outside a function's body?): %s", readable(given.Faults[0].Error()))
	}
	for i := range m.cells {
		if err := m.classify(i, given); err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	switch {
	case len(m.Exercises) == 0:
		return errors.New(`it has no check: a cell with a line such as "// Check: viterbi, 4 points" below its %%`)
	case !slices.ContainsFunc(m.cells, func(c masterCell) bool { return c.Type == ipynb.Code && len(c.solutions) > 0 }):
		return errors.New("it has no BEGIN SOLUTION, so it is not a master")
	case m.Title == "":
		m.Title = m.Name
	}
	return nil
}

// given is what each cell of the student's copy declares.
func (m *Master) given() []string {
	sources := make([]string, len(m.cells))
	for i, cell := range m.cells {
		if cell.Type == ipynb.Code {
			sources[i], _ = program.Split(cell.student)
		}
	}
	return sources
}

// classify finds out whether a cell is a check or the answer to a question.
func (m *Master) classify(i int, given program.Scope) error {
	cell := &m.cells[i]
	_, body := program.Split(cell.student)
	header := checkLine.FindStringSubmatch(body)
	if cell.Type != ipynb.Code {
		header = questionLine.FindStringSubmatch(cell.student)
	}
	switch {
	case header == nil && cell.Type == ipynb.Code && (len(cell.hidden) > 0 || checkCall.MatchString(body)):
		return errors.New(`a check needs a line such as "// Check: viterbi, 4 points" below its %%`)
	case header == nil && cell.Type != ipynb.Code && len(cell.solutions) > 0:
		return errors.New(`a model answer's cell must start like "**Answer: errors, 3 points.**"`)
	case header == nil:
		return nil
	case slices.ContainsFunc(m.cells[:i], func(c masterCell) bool { return c.name == header[1] }):
		return fmt.Errorf("the name %s is used twice", header[1])
	case (cell.Type == ipynb.Code) == (len(cell.solutions) > 0):
		return errors.New("a model answer needs BEGIN SOLUTION and END SOLUTION lines, and a check may have none")
	}
	cell.name = header[1]
	cell.points, _ = strconv.ParseFloat(header[2], 64)
	if cell.Type != ipynb.Code {
		m.Questions = append(m.Questions, Question{cell.name, cell.points})
		return nil
	}
	exercise := Exercise{Name: cell.name, Points: cell.points}
	if list := mayUseLine.FindStringSubmatch(body); list != nil {
		for name := range strings.FieldsSeq(strings.ReplaceAll(list[1], ",", " ")) {
			if given.Import(name) == "" {
				return fmt.Errorf("the answer may use %s, which no cell imports", name)
			}
			exercise.MayUse = append(exercise.MayUse, given.Import(name))
		}
	}
	if blind := blindLine.FindStringSubmatch(body); blind != nil {
		if m.blind.corpus != "" {
			return errors.New("only one check may have a Blind line")
		}
		m.blind.sentences, _ = strconv.Atoi(blind[1])
		m.blind.corpus, exercise.Blind = blind[2], true
	}
	m.Exercises = append(m.Exercises, exercise)
	return nil
}
