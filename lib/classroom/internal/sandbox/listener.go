package sandbox

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync"
)

const (
	longestLine = 1 << 16 // bytes; the rest of a line is dropped
	mostPrinted = 3000    // bytes that are kept for one input
)

// A listener takes a child's output, however much there is, and parts its reports from what the answer printed.
type listener struct {
	token string

	mutex   sync.Mutex
	line    []byte
	printed []byte
	limits  Limits
	trying  string
	verdict *Verdict
}

func (l *listener) Write(p []byte) (int, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	for piece := range bytes.Lines(p) {
		l.line = append(l.line, piece[:min(len(piece), longestLine-len(l.line))]...)
		if piece[len(piece)-1] == '\n' {
			l.endLine()
		}
	}
	return len(p), nil
}

func (l *listener) endLine() {
	var m Message
	report, signed := bytes.CutPrefix(l.line, []byte(l.token))
	switch {
	case !signed || json.Unmarshal(report, &m) != nil:
		l.printed = append(l.printed, l.line[:min(len(l.line), mostPrinted-len(l.printed))]...)
	case m.Limits != nil:
		l.limits = *m.Limits
	case m.Verdict != nil:
		l.verdict = m.Verdict
	default:
		l.trying, l.printed = m.Trying, l.printed[:0]
	}
	l.line = l.line[:0]
}

func (l *listener) currentLimits() Limits {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.limits
}

// outcome sums up a child that has ended. stopped is the parent's reason for killing it, if it did.
func (l *listener) outcome(stopped *Verdict, end *os.ProcessState) Outcome {
	l.endLine()
	printed := strings.TrimSpace(strings.ToValidUTF8(string(l.printed), "?"))
	if len(l.printed) == mostPrinted {
		printed += "\n… (the rest is left out)"
	}
	if l.verdict != nil {
		return Outcome{*l.verdict, printed}
	}
	if stopped == nil {
		stopped = &Verdict{Status: Exited, Message: fmt.Sprintf("The program ended before its check did (%v).", end)}
	}
	if l.trying != "" {
		stopped.Message += "\n\nIt was working on " + l.trying
	}
	return Outcome{*stopped, printed}
}

// String is the outcome as a student reads it.
func (o Outcome) String() string {
	text := strings.ToUpper(string(o.Status)) + ". " + o.Message
	if o.Printed != "" {
		text += "\n\nFor the last input, the code printed:\n" + o.Printed
	}
	return text
}
