package classroom

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/trellis/trellis/lib/classroom/internal/sandbox"
	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// A Status is how an exercise fared. Only [Passed] earns points.
type Status string

// The statuses.
const (
	Passed              = Status(sandbox.Passed)
	Failed              = Status(sandbox.Failed) // a wrong answer, or a panic
	Blank               = Status(sandbox.Blank)  // still its stub
	Exited              = Status(sandbox.Exited) // the program ended before the check did
	OutOfTime           = Status(sandbox.Timeout)
	OutOfMemory         = Status(sandbox.Memory)
	CompileError Status = "compile error"
	Refused      Status = "refused" // it uses a package that it may not, such as the one with the library's answer
)

// A Report is the marks of one notebook.
type Report struct {
	Student string   `json:"student,omitzero"` // the notebook's path in its folder, without .ipynb
	Earned  float64  `json:"earned"`
	Points  float64  `json:"points"` // of all exercises; written questions are left out
	Marks   []Mark   `json:"marks"`  // one for each exercise of the key; none if the notebook was not graded
	Answers []Answer `json:"answers,omitzero"`
	Notes   []string `json:"notes,omitzero"`
}

// A Mark is the outcome of one exercise.
type Mark struct {
	Name    string   `json:"name"`
	Status  Status   `json:"status"`
	Earned  float64  `json:"earned"`
	Points  float64  `json:"points"`
	Score   *float64 `json:"score,omitzero"` // what the check measured, such as F1 on the blind file
	Message string   `json:"message"`
	Printed string   `json:"printed,omitzero"` // by the student's code, for the last input
}

// An Answer is what a student wrote for a question. Text is empty if they wrote nothing.
type Answer struct {
	Question
	Text string `json:"text"`
}

func (m *Mark) set(status Status, message string) {
	if m.Status, m.Message = status, message; status == Passed {
		m.Earned = m.Points
	}
}

// Details are the mark's message and, unless the exercise passed, what the code printed.
func (m Mark) Details() string {
	if m.Printed == "" || m.Status == Passed {
		return m.Message
	}
	return m.Message + "\n\nFor the last input, the code printed:\n" + m.Printed
}

// newReport has all that needs no code to run.
func (g *Grader) newReport(n *ipynb.Notebook) Report {
	r := Report{Points: g.key.Points()}
	for _, e := range g.key.Exercises {
		r.Marks = append(r.Marks, Mark{Name: e.Name, Points: e.Points})
	}
	for _, q := range g.key.Questions {
		r.Answers = append(r.Answers, Answer{q, answerTo(q, n)})
	}
	if own, err := KeyOf(n); err == nil && own.Release != g.key.Release {
		r.Notes = append(r.Notes, fmt.Sprintf("The notebook comes from release %s of %s, and was graded by the key of release %s.", own.Release, own.Assignment, g.key.Release))
	}
	return r
}

// answerTo knows a question's cell by its first line, or by its metadata if the student typed over that line.
func answerTo(q Question, n *ipynb.Notebook) string {
	for _, cell := range n.Cells {
		text := string(cell.Source)
		header := questionLine.FindStringSubmatch(text)
		if cell.Type != ipynb.Code && (header != nil && header[1] == q.Name || gradeID(cell) == q.Name) {
			return strings.TrimSpace(strings.Replace(questionLine.ReplaceAllString(text, ""), textStub, "", 1))
		}
	}
	return ""
}

// String is the report as a terminal shows it.
func (r Report) String() string {
	var text strings.Builder
	for _, m := range r.Marks {
		fmt.Fprintf(&text, "%s: %s, %g of %g\n", m.Name, m.Status, m.Earned, m.Points)
		if m.Status != Blank && (m.Status != Passed || m.Score != nil) {
			text.WriteString("    " + strings.ReplaceAll(strings.ReplaceAll(m.Details(), "\n", "\n    "), "\n    \n", "\n\n") + "\n")
		}
	}
	for _, a := range r.Answers {
		fmt.Fprintf(&text, "%s: %s; a person gives up to %g\n", a.Name, a.state(), a.Points)
	}
	for _, note := range r.Notes {
		fmt.Fprintln(&text, note)
	}
	fmt.Fprintf(&text, "%g of %g points", r.Earned, r.Points)
	return text.String()
}

func (a Answer) state() string {
	if a.Text == "" {
		return "not answered"
	}
	return "answered"
}

// WriteCSV writes a record for each report: the student, the points of each exercise, their total and its maximum, the
// score on the blind file if there is one, the text of each written answer, and notes. A notebook that was not graded
// has empty points. Text that a spreadsheet would run gets a leading apostrophe.
func (k *Key) WriteCSV(w io.Writer, reports []Report) error {
	header := []string{"student"}
	for _, e := range k.Exercises {
		header = append(header, e.Name)
	}
	header = append(header, "total", "out_of")
	if k.Corpus != "" {
		header = append(header, "blind_score")
	}
	for _, q := range k.Questions {
		header = append(header, q.Name)
	}
	records := [][]string{append(header, "notes")}
	for _, r := range reports {
		record, notes, blind := []string{inert(r.Student)}, r.Notes, ""
		for i, m := range r.Marks {
			if record = append(record, fmt.Sprint(m.Earned)); m.Status != Passed {
				notes = append(notes[:len(notes):len(notes)], fmt.Sprintf("%s: %s.", m.Name, m.Status))
			}
			if k.Exercises[i].Blind && m.Score != nil {
				blind = strconv.FormatFloat(*m.Score, 'f', 2, 64)
			}
		}
		if r.Marks != nil {
			if record = append(record, fmt.Sprint(r.Earned), fmt.Sprint(r.Points)); k.Corpus != "" {
				record = append(record, blind)
			}
		}
		for _, a := range r.Answers {
			record = append(record, inert(a.Text))
		}
		record = append(record, make([]string, len(header)-len(record))...)
		records = append(records, append(record, inert(strings.Join(notes, " "))))
	}
	return csv.NewWriter(w).WriteAll(records)
}

func inert(text string) string {
	if text != "" && strings.ContainsAny(text[:1], "=+-@\t\r") {
		return "'" + text
	}
	return text
}
