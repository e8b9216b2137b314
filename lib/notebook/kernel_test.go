//go:build integration

package notebook

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

// A session is the installed kernel, and a client that sends requests as JupyterLab does, without waiting for replies.
type session struct {
	t       *testing.T
	dir     string // where cells run
	kernel  wire.Channels
	answers map[string]*answer // by the request's id
}

// An answer is all that a request has caused so far.
type answer struct {
	request wire.Message
	reply   wire.Message
	printed string
	errors  int // outputs of that type
	idle    bool
}

func startSession(t *testing.T) *session {
	t.Helper()
	must(t, installed())
	e, err := findEnvironment()
	must(t, err)
	content, err := os.ReadFile(kernel{environment: e}.specPath())
	must(t, err)
	var spec struct {
		Argv []string
		Env  map[string]string
	}
	must(t, json.Unmarshal(content, &spec))

	dir, err := os.MkdirTemp("", "cells") //nolint:usetesting // The path of a socket must be short.
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(dir) })
	connection := wire.Local(filepath.Join(dir, "s"))
	content, err = json.Marshal(connection)
	must(t, err)
	spec.Argv[1] = filepath.Join(dir, "kernel-1.json")
	must(t, os.WriteFile(spec.Argv[1], content, 0o600))

	command := exec.CommandContext(t.Context(), spec.Argv[0], spec.Argv[1:]...)
	command.Dir = dir
	command.Stderr = os.Stderr
	command.Env = command.Environ()
	for name, value := range spec.Env {
		command.Env = append(command.Env, name+"="+os.ExpandEnv(value))
	}
	stopGently(command)
	must(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })

	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
	t.Cleanup(cancel)
	s := &session{t: t, dir: dir, answers: map[string]*answer{}}
	s.kernel, err = connection.Dial(ctx)
	must(t, err)
	_, err = s.kernel.Greet(ctx)
	must(t, err)
	return s
}

func (s *session) send(request wire.Message) *answer {
	s.answers[request.ID] = &answer{request: request}
	s.kernel.Shell.Send(request)
	return s.answers[request.ID]
}

func (s *session) start(code string) *answer {
	return s.send(wire.New("execute_request", wire.Execute{Code: code, StoreHistory: true, StopOnError: true}))
}

func (s *session) stop() { s.kernel.Control.Send(wire.New("interrupt_request", struct{}{})) }

// until takes the kernel's messages until something holds.
func (s *session) until(holds func() bool) {
	s.t.Helper()
	for late := time.After(3 * time.Minute); !holds(); {
		var m wire.Message
		select {
		case m = <-s.kernel.Shell.Received:
		case m = <-s.kernel.Published.Received:
		case <-time.After(50 * time.Millisecond):
		case <-late:
			s.t.Fatal("the kernel does not answer")
		}
		a := s.answers[m.ParentID]
		switch {
		case a == nil:
		case m.Type == "stream":
			a.printed += wire.Read[wire.Stream](m.Content).Text
		case m.Type == "status":
			a.idle = wire.Read[wire.Status](m.Content).State == "idle"
		case m.Type == "error":
			a.errors++
		case strings.HasSuffix(m.Type, "_reply"):
			a.reply = m
		}
	}
}

func (s *session) wait(a *answer) {
	s.t.Helper()
	s.until(func() bool { return a.idle && a.reply.Type != "" })
}

// expect waits for a cell to end with a status, and to show each of some texts. It gives all that the cell shows.
func (s *session) expect(a *answer, status string, wants ...string) string {
	s.t.Helper()
	s.wait(a)
	reply := wire.Read[wire.Reply](a.reply.Content)
	shown := a.printed
	if reply.Error != nil {
		shown += strings.Join(reply.Traceback, "\n")
	}
	s.t.Log("\n" + shown)
	if reply.Status != status || (a.errors == 1) != (status == "error") {
		s.t.Errorf("the cell ended as %q with %d errors, want %q", reply.Status, a.errors, status)
	}
	for _, want := range wants {
		if !strings.Contains(shown, want) {
			s.t.Errorf("the cell does not show %q", want)
		}
	}
	if strings.Contains(shown, "main.go") || strings.Contains(shown, "[[ Cell") {
		s.t.Error("the cell shows GoNB's own lines")
	}
	return shown
}

func TestAMistakeLeadsToItsLine(t *testing.T) {
	s := startSession(t)
	s.expect(s.start(`// The sum reads one too many.
func total(alpha []float64) (sum float64) {
%env SHIFTS lines
	for t := range alpha {
		sum += alpha[t+1]
	}
	return sum
}`), "ok")
	s.expect(s.start("var (\n\tone   = 1.0\n\talpha = []float64{one}\n)\n%%\nfmt.Println(total(alpha))"), "error",
		"panic: runtime error: index out of range [1] with length 1\n\n"+
			"cell [1], line 5, in total\n    sum += alpha[t+1]\n"+
			"cell [2], line 6, in main\n    fmt.Println(total(alpha))")
	s.expect(s.start("func f() {\n\tfor {\n\t\tα := 1 +\tnothing\n\t}\n}\n\nvar a,   b = 1, missing"), "error",
		"cell [3], line 3: undefined: nothing\n    α := 1 +    nothing\n                ^",
		"cell [3], line 7: undefined: missing\n    var a,   b = 1, missing\n                    ^")
	s.expect(s.start("\nfmt.Println(1)"), "error", "cell [4], line 2: expected declaration", "below a line that holds only %%")
	s.expect(s.start("func loop(n int) int {\n\treturn loop(n+1) + 1\n}\n%%\ndebug.SetMaxStack(1<<20)\nloop(0)"), "error",
		"stack overflow", "cell [5], line 2, in loop", "cell [5], line 6, in main")
	s.expect(s.start("import \"example.com/absent\"\n%%\nabsent.F()"), "error", "cell [6], line 1: ", "set GOPROXY with %env")
	s.expect(s.start("%%\nlog.Print(\"panic: no\")\nfmt.Fprintln(os.Stderr, \"panic: only said\")"), "ok", "panic: no\npanic: only said\n")
}

func TestAShapeMistakeLeadsToItsLine(t *testing.T) {
	s := startSession(t)
	s.expect(s.start(`import (
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/trellis/trellis/lib/xla"
)
%%
_, err := xla.Evaluate(func(g *graph.Graph) []*graph.Node {
	x := graph.Reshape(graph.Const(g, []float32{1, 2}), 3)
	return []*graph.Node{x}
})
panic(err)`), "error", "in graph.Reshape, at cell [1], line 7: ", "\n    x := graph.Reshape(")
}

func TestACheckNamesItsLineAndIsNeverStale(t *testing.T) {
	s := startSession(t)
	const check = `import (
	"github.com/trellis/trellis/lib/classroom/check"
	"github.com/trellis/trellis/lib/classroom/trial"
)
%%
check.Run(func(func(string)) (trial.Result, error) {
	return trial.Result{}, trial.Guard(func() error { return trial.Same("the answer", 4, twice(2)) })
})`
	s.expect(s.start("func twice(n int) int { return add(n, n) }\nfunc add(a, b int) int {\n\treturn []int{a}[b]\n}"), "ok")
	s.expect(s.start(check), "error", "FAILED. panic in add (cell [1], line 3)", "The check used twice, from cell [1], line 1.")
	s.expect(s.start("func add(a, b int) int { return a + b }"), "ok")
	s.expect(s.start(check), "ok", "PASSED")
	s.expect(s.start("func add(a, b int) int { return a + }"), "error")
	if shown := s.expect(s.start(check), "error", "needs add, from cell [5]"); strings.Contains(shown, "PASSED") {
		t.Error("the check ran the old answer")
	}
	s.expect(s.start("%%\nfmt.Println(\"unrelated\")"), "ok", "unrelated")
	s.expect(s.start(strings.Replace(check, "%%", "func add(a, b int) int { return b + a }\n%%", 1)), "ok", "PASSED")
}

func TestAFailureOrAStopDropsTheCellsThatWait(t *testing.T) {
	s := startSession(t)
	const next = "!echo next"
	for _, code := range []string{"%%\nos.Exit(3)", "a syntax error"} {
		failing := s.start(code)
		waiting := s.start(next)
		s.expect(failing, "error")
		s.expect(waiting, "aborted")
	}

	// Like training, this program catches the interruption, takes a while to save its work, and exits with 0.
	running := s.start(`%%
ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
fmt.Println("training")
<-ctx.Done()
stop()
time.Sleep(time.Second)
fmt.Println("saved")`)
	waiting := s.start(next)
	s.until(func() bool { return running.printed != "" })
	s.stop()
	s.expect(running, "error", "saved", "The cell was stopped.")
	s.expect(waiting, "aborted")
	s.expect(s.start(next), "ok", "next")
}

func TestStopWorksWhileACellCompiles(t *testing.T) {
	s := startSession(t)
	// Go runs each of its tools through this script, which never ends.
	script := filepath.Join(s.dir, "slow")
	must(t, os.WriteFile(script, []byte("#!/bin/sh\necho $$ >"+script+".pid\nexec sleep 600\n"), 0o755))
	compiling := s.start("%goflags -toolexec=" + script + "\n%%\nfmt.Println(1)")
	var pid int
	s.until(func() bool {
		content, _ := os.ReadFile(script + ".pid")
		return json.Unmarshal(content, &pid) == nil
	})
	s.stop()
	s.expect(compiling, "error", "The cell was stopped.")
	s.until(func() bool { return syscall.Kill(pid, 0) != nil })
	s.expect(s.start("%goflags \"\"\n%%\nfmt.Println(\"again\")"), "ok", "again")
}

func TestCompletionDoesNotWaitForARunningCell(t *testing.T) {
	s := startSession(t)
	s.expect(s.start(imports+"var series = view.Series{}"), "ok")
	running := s.start("!echo started; exec sleep 600")
	s.until(func() bool { return running.printed != "" })

	const code = "%%\nfmt.Println(\"😀\", series.Va"
	completing := s.send(wire.New("complete_request", wire.Question{Code: code, Cursor: len([]rune(code))}))
	s.wait(completing)
	got := wire.Read[wire.Completions](completing.reply.Content)
	if !slices.Equal(got.Matches, []string{"Values"}) || got.End != len([]rune(code)) || got.Start != got.End-2 {
		t.Errorf("got %+v", got)
	}
	asking := s.send(wire.New("inspect_request", wire.Question{Code: "%%\nnotebook.Show()", Cursor: 17}))
	s.wait(asking)
	if help := wire.Read[wire.Help](asking.reply.Content); !strings.Contains(help.Data.Text, "Show displays views") {
		t.Errorf("got %+v", help)
	}
	s.stop()
	s.expect(running, "error", "The cell was stopped.")
}

func TestACellCanAskForInput(t *testing.T) {
	s := startSession(t)
	code := "%with_inputs\n!read name; echo hello $name"
	asking := s.send(wire.New("execute_request", wire.Execute{Code: code, AllowStdin: true}))
	select {
	case question := <-s.kernel.Stdin.Received:
		s.kernel.Stdin.Send(wire.Answer(question, "input_reply", map[string]string{"value": "you"}))
	case <-time.After(time.Minute):
		t.Fatal("no question came")
	}
	s.expect(asking, "ok", "hello you")
}
