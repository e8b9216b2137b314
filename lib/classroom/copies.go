package classroom

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

// nbgraderCell is a cell's metadata in version 3 of nbgrader's schema.
type nbgraderCell struct {
	Grade    bool     `json:"grade"`
	GradeID  string   `json:"grade_id"`
	Locked   bool     `json:"locked"`
	Points   *float64 `json:"points,omitzero"`
	Schema   int      `json:"schema_version"`
	Solution bool     `json:"solution"`
	Task     bool     `json:"task"`
}

type cellMetadata struct {
	Deletable *bool         `json:"deletable,omitzero"`
	Editable  *bool         `json:"editable,omitzero"`
	Nbgrader  *nbgraderCell `json:"nbgrader,omitzero"`
}

// copy makes a notebook of one version of each cell. Nothing else of the master goes into it, pictures in Markdown
// apart: neither outputs nor metadata. Its own metadata has the student's key.
func (m *Master) copy(k *Key, version func(masterCell) string) *ipynb.Notebook {
	var cells []ipynb.Cell
	for i, c := range m.cells {
		cell := ipynb.Cell{Type: c.Type, ID: fmt.Sprint("cell-", i+1), Source: ipynb.Text(version(c))}
		for name, picture := range c.Attachments {
			if strings.Contains(string(cell.Source), "attachment:"+name) { // One in a model answer stays behind.
				if cell.Attachments == nil {
					cell.Attachments = map[string]ipynb.Bundle{}
				}
				cell.Attachments[name] = picture
			}
		}
		var metadata cellMetadata
		if graded, written := c.name != "", len(c.solutions) > 0; graded || written {
			metadata.Deletable = new(false)
			metadata.Nbgrader = &nbgraderCell{Grade: graded, GradeID: cell.ID, Locked: !written, Schema: 3, Solution: written}
			if graded {
				metadata.Nbgrader.GradeID, metadata.Nbgrader.Points = c.name, &c.points
			}
			if !written {
				metadata.Editable = new(false)
			}
		}
		cell.Metadata, _ = json.Marshal(metadata)
		cells = append(cells, cell)
	}

	public := *k
	public.Seed, public.Blind, public.Exercises = 0, "", m.checks(forStudents)
	n := ipynb.New(cells...)
	var metadata map[string]json.RawMessage
	_ = json.Unmarshal(n.Metadata, &metadata) // None of these values can fail to be JSON.
	metadata["trellis"], _ = json.Marshal(public)
	n.Metadata, _ = json.Marshal(metadata)
	return n
}

func forStudents(c masterCell) string { return c.student }

// Handout is the student's copy in the release with that key.
func (m *Master) Handout(k *Key) *ipynb.Notebook { return m.copy(k, forStudents) }

// Solution is the copy with the answers and the hidden tests.
func (m *Master) Solution(k *Key) *ipynb.Notebook {
	return m.copy(k, func(c masterCell) string { return k.seeded(c.solution) })
}

// nbgraderSource keeps the marks, for nbgrader to make its own copy for students.
func (m *Master) nbgraderSource(k *Key) *ipynb.Notebook {
	return m.copy(k, func(c masterCell) string { return k.seeded(string(c.Source)) })
}

// nbgraderConfig tells nbgrader what a stub is in Go, and keeps the blind file from students.
var nbgraderConfig = fmt.Sprintf(`c = get_config()

c.CourseDirectory.course_id = "trellis"
c.ClearSolutions.code_stub = {"go": %q}
c.ClearSolutions.text_stub = %q
c.Execute.timeout = 900  # seconds for a cell, compiling included; each check has a tighter limit of its own
c.GenerateAssignmentApp.CourseDirectory.ignore = [".ipynb_checkpoints", "feedback", %q]
`, codeStub, textStub, blindName)

// gradeID is the name that nbgrader knows a cell by, or "".
func gradeID(cell ipynb.Cell) string {
	var metadata cellMetadata
	if json.Unmarshal(cell.Metadata, &metadata) != nil || metadata.Nbgrader == nil {
		return ""
	}
	return metadata.Nbgrader.GradeID
}
