package main

import (
	"regexp"
	"strings"

	"github.com/trellis/trellis/lib/notebook/internal/cells"
	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

// outputs passes on what one cell shows, with cells' lines in the place of main.go's. It holds back the report of
// a crash, which becomes the cell's error.
type outputs struct {
	kernel  *kernel
	request wire.Message
	cell    *cells.Cell

	crash  strings.Builder
	ending string // how the program failed, if nothing has come since
}

var (
	// ending is the message in which GoNB reports a program that failed. It replies "ok" all the same.
	ending = regexp.MustCompile(`^(\^C\n)?(exit status \d+|signal: .+)\n$`)
	// wrongLine is what GoNB writes before each path of main.go.
	wrongLine = regexp.MustCompile(` \x1b\[7m\[\[ Cell [^\x1b]*\x1b\[0m `)
)

func (o *outputs) show(m wire.Message) {
	switch m.Type {
	case "execute_input", "error": // runCell sends its own.
	case "stream":
		o.print(wire.Read[wire.Stream](m.Content))
	default:
		o.kernel.jupyter.Published.Send(m)
	}
}

func (o *outputs) print(stream wire.Stream) {
	if stream.Name != "stderr" {
		o.send(stream.Name, stream.Text)
		return
	}
	// A command of the shell may fail before the cell's Go runs.
	text := o.ending
	o.ending = ""
	if ending.MatchString(stream.Text) {
		o.ending = stream.Text
	} else {
		text += wrongLine.ReplaceAllString(stream.Text, "")
	}
	if o.crash.Len() > 0 {
		o.crash.WriteString(text)
		return
	}
	text, crash := cells.CutCrash(text)
	o.crash.WriteString(crash)
	o.send("stderr", text)
}

func (o *outputs) send(stream, text string) {
	if strings.Contains(text, ".go:") && cells.MentionsMain(text) {
		text = o.program().Rename(text)
	}
	if text != "" {
		o.kernel.jupyter.Published.Send(wire.Answer(o.request, "stream", wire.Stream{Name: stream, Text: text}))
	}
}

func (o *outputs) program() *cells.Program {
	return o.kernel.history.Program(o.cell, o.kernel.gonb.source())
}

// takeFailure describes a program that ended badly.
func (o *outputs) takeFailure() string {
	lines := o.kernel.history.Checked(o.cell)
	if o.crash.Len() > 0 {
		lines = append([]string{o.program().Crash(o.crash.String())}, lines...)
		o.crash.Reset()
	}
	if len(lines) == 0 {
		return "The cell ended with " + strings.TrimSpace(o.ending) + "."
	}
	return strings.Join(lines, "\n")
}

// flush prints what was held back and has not become the cell's error.
func (o *outputs) flush() { o.send("stderr", o.crash.String()) }
