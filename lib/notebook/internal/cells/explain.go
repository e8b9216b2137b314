package cells

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// CompileError rewrites what the Go tools said of a cell that does not compile. Each fault gets its cell and line,
// that line's text, and a caret.
func (p *Program) CompileError(said string) string {
	if c := p.cell; c.fault != nil && p.text == c.text {
		at := c.place(c.fault.Pos.Offset)
		return strings.TrimSpace(fmt.Sprintf("%v: %s\n%s\n%s\n%s", at, c.fault.Msg, at.quote(), at.caret(), c.hint()))
	}
	var lines []string
	for line := range strings.SplitSeq(strings.TrimSpace(said), "\n") {
		if strings.HasPrefix(line, "# gonb_") {
			continue
		}
		lines = append(lines, p.Rename(line))
		if match := position.FindStringSubmatch(line); match != nil {
			if at, found := p.locate(match); found {
				lines = append(lines, at.quote(), at.caret())
			}
		}
	}
	if strings.Contains(said, "\tgo get ") {
		lines = append(lines, "Check the path. To import a module that Trellis does not use, first set GOPROXY with %env.")
	}
	return strings.Join(lines, "\n")
}

var namedFunction = regexp.MustCompile(`^\s*func +(\([^)]*\) *)?\w+[(\[]`)

// hint explains the commonest syntax errors, most of which come from the rule of the %% line.
func (c *Cell) hint() string {
	at := c.place(c.fault.Pos.Offset)
	line := c.lines[at.line]
	mainAt := slices.IndexFunc(c.lines, mainLine.MatchString)
	belowMain := mainAt >= 0 && mainAt < at.line
	switch {
	case strings.HasSuffix(c.fault.Msg, "'EOF'"):
		return "The cell ends too soon: look for a brace or a bracket that is not closed."
	case strings.TrimSpace(line) == "%%" && !mainLine.MatchString(line):
		return "Put %% at the very start of its line."
	case belowMain && (namedFunction.MatchString(line) || strings.HasPrefix(line, "import")):
		return "Functions and imports go above the %% line. What is below it is the body of main."
	case !belowMain && strings.HasPrefix(c.fault.Msg, "expected declaration") && !strings.HasSuffix(c.fault.Msg, "'}'"):
		return "Statements go below a line that holds only %%. Above it, a cell can only declare: import, func, type, var and const."
	}
	return ""
}

const indent = "    "

// quote is the place's line. Tabs become spaces, since their width depends on where the line is shown.
func (p place) quote() string { return shown(p.cell.lines[p.line]) }

// caret is the line that points at the place, under its quote.
func (p place) caret() string {
	return strings.Repeat(" ", uniseg.StringWidth(shown(p.cell.lines[p.line][:p.column]))) + "^"
}

func shown(code string) string {
	return indent + strings.ReplaceAll(strings.TrimLeft(code, " \t"), "\t", indent)
}

var (
	crashStart = regexp.MustCompile(`(?m)^(panic: |fatal error: |runtime: goroutine stack exceeds)`)
	stackStart = regexp.MustCompile(`(?m)^(goroutine \d+ .*:|runtime stack:)$`)
	stackFrame = regexp.MustCompile(`(?m)^(?:created by )?(\S+?)(?:\([^()]*\)| in goroutine \d+)?\n\t(.+:\d+)`)
)

// CutCrash parts some standard error where Go's runtime starts to report a crash. Without one, report is empty.
func CutCrash(text string) (before, report string) {
	if at := crashStart.FindStringIndex(text); at != nil {
		return text[:at[0]], text[at[0]:]
	}
	return text, ""
}

// mostCalls bounds the calls that a crash lists.
const mostCalls = 20

// Crash rewrites the runtime's report of a crash: its message, and then the calls that led there, innermost first.
func (p *Program) Crash(report string) string {
	parts := stackStart.Split(report, -1)
	message := strings.TrimSpace(parts[0])
	stack := slices.IndexFunc(parts[1:], MentionsMain)
	if stack < 0 { // The other goroutines, or the libraries' own calls, are all there is to go by.
		return strings.TrimSpace(p.Rename(report))
	}
	lines := []string{p.Rename(message)}
	for _, match := range position.FindAllStringSubmatch(message, -1) {
		if at, found := p.locate(match); found {
			lines = append(lines, at.quote())
		}
	}
	var calls []string
	for _, frame := range stackFrame.FindAllStringSubmatch(parts[1+stack], -1) {
		if call := p.call(frame[1], frame[2]); call != "" && !slices.Contains(calls, call) {
			calls = append(calls, call)
		}
	}
	if len(calls) > mostCalls {
		left := fmt.Sprintf("… and %d calls between", len(calls)-mostCalls)
		calls = slices.Replace(calls, mostCalls/2, len(calls)-mostCalls/2, left)
	}
	return strings.Join(slices.Concat(lines, []string{""}, calls), "\n")
}

// call describes a frame of a stack, unless it is the runtime's own.
func (p *Program) call(function, where string) string {
	if function == "panic" || strings.HasPrefix(function, "runtime.") {
		return ""
	}
	function = strings.TrimPrefix(strings.ReplaceAll(path.Base(function), "[...]", ""), "main.")
	if match := position.FindStringSubmatch(where); match != nil {
		if at, found := p.locate(match); found {
			return fmt.Sprintf("%v, in %s\n%s", at, function, at.quote())
		}
	}
	return fmt.Sprintf("%s, in %s", where, function)
}
