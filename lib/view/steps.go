package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/trellis/trellis/lib/result"
)

// bufferWords is the most words of a buffer that a step shows.
const bufferWords = 6

// Steps shows a parser's states, one a row, with the top of the stack beside the front of the buffer.
func Steps(d result.Derivation) View {
	if len(d) == 0 {
		return failf("view.Steps: no steps")
	}
	type row struct {
		Number                   int
		Below, Top               []string
		Front, Rest              []string
		Action, Builds, Overflow string
	}
	rows, text := make([]row, len(d)), grid{Header: cells("Step", "Stack", "Buffer", "Action", "Builds")}
	for i, step := range d {
		top, buffer := max(0, len(step.Stack)-1), step.Buffer[:min(len(step.Buffer), bufferWords)]
		front := min(1, len(buffer))
		rows[i] = row{
			Number: i + 1, Below: step.Stack[:top], Top: step.Stack[top:], Front: buffer[:front], Rest: buffer[front:],
			Action: step.Action, Builds: step.Builds,
		}
		if more := len(step.Buffer) - len(buffer); more > 0 {
			rows[i].Overflow = fmt.Sprintf("… %d more", more)
		}
		text.Rows = append(text.Rows, cells(fmt.Sprint(i+1), strings.Join(step.Stack, " "),
			strings.TrimSpace(strings.Join(slices.Concat(buffer, []string{rows[i].Overflow}), " ")), step.Action, step.Builds))
	}
	return render("steps", rows, text.String())
}
