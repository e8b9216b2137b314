// Package sandbox runs one exercise's check in a process of its own, and says how it ended.
//
// The parent hands the child a random token on standard input, which the child reads before any of the student's code
// runs. The child then reports on standard output, in lines that start with the token. So a pass is something that the
// check said, and is never inferred from an exit status or from what the student's code printed.
package sandbox

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"strings"
)

// childVariable is set in the child's environment.
const childVariable = "TRELLIS_CHECK"

// A Status is how a check ended.
type Status string

// The child reports the first four. The parent finds the others.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	Blank   Status = "blank"
	Broken  Status = "broken" // the machine is at fault, and not the answer
	Exited  Status = "exited"
	Timeout Status = "out of time"
	Memory  Status = "out of memory"
)

// Limits bound a process. A zero field sets no bound of its own.
type Limits struct {
	Seconds   float64 // of processor time
	Megabytes int     // resident
}

// Usual are the limits of a check that names none.
var Usual = Limits{Seconds: 10, Megabytes: 512}

// A Verdict is the end of a check.
type Verdict struct {
	Status  Status
	Message string
	Score   *float64 // what the answer scored, where a check measures something
}

// A Message is one line of the child's report. It sets one field.
type Message struct {
	Limits  *Limits  `json:",omitzero"`
	Trying  string   `json:",omitzero"` // the input that the answer is about to get
	Verdict *Verdict `json:",omitzero"`
}

// Attach gives a child the function that reports to its parent. In any other process it returns nil.
func Attach() (report func(Message)) {
	if os.Getenv(childVariable) == "" {
		return nil
	}
	in, out := bufio.NewReader(os.Stdin), os.Stdout
	token, _ := in.ReadString('\n')
	go func() {
		// The pipe closes when the parent dies, and an endless loop must not outlive it.
		_, _ = io.Copy(io.Discard, in)
		os.Exit(1)
	}()
	debug.SetMaxStack(64 << 20) // Endless recursion is then named as such, before it runs out of memory.
	return func(m Message) {
		line, _ := json.Marshal(m)
		fmt.Fprintf(out, "\n%s%s\n", strings.TrimSpace(token), line)
	}
}
