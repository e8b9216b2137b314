// Package check gives the verdict on one exercise: it is what an assignment's check cell calls.
//
//	%%
//	// Check: viterbi, 4 points
//	check.Run(chains.Viterbi(viterbi, 1))
//
// nbgrader gives a cell its points unless it wrote to standard error. So in a notebook, a program that imports this
// package runs itself again as a child, under time and memory limits, and writes to standard error unless the child
// reports a pass. A correct answer may then log, and an early exit earns nothing. That happens before the notebook's own
// init functions run, so name this package only below a cell's %% line: a declaration would bring it into every later cell.
package check

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"

	"github.com/trellis/trellis/lib/classroom/internal/sandbox"
	"github.com/trellis/trellis/lib/classroom/trial"
)

// ReleaseSeed is the seed of a master's hidden tests. A release writes a number of its own in its place.
const ReleaseSeed = 2

var report = sandbox.Attach()

func init() {
	if report == nil && os.Getenv("GONB_PIPE") != "" {
		os.Exit(show(supervise()))
	}
}

func supervise() sandbox.Outcome {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	outcome, err := sandbox.Run(ctx, exec.Command(os.Args[0], os.Args[1:]...), nil, sandbox.Limits{})
	if err != nil {
		outcome.Verdict = sandbox.Verdict{Status: sandbox.Broken, Message: "The check did not finish: " + err.Error()}
	}
	return outcome
}

// show prints an outcome, and gives the exit status that goes with it.
func show(outcome sandbox.Outcome) int {
	if outcome.Status != sandbox.Passed {
		fmt.Fprintln(os.Stderr, outcome)
		return 1
	}
	fmt.Println(outcome)
	return 0
}

// Run passes the exercise if every suite passes, within 10 s of processor time and 512 MB.
// A cell calls it once. It ends the program, unless the exercise passes outside both a notebook and the grader.
func Run(suites ...trial.Suite) { Within(sandbox.Usual.Seconds, sandbox.Usual.Megabytes, suites...) }

// Within is [Run] under other limits.
func Within(seconds float64, megabytes int, suites ...trial.Suite) {
	if report == nil {
		if status := show(sandbox.Outcome{Verdict: judge(suites, func(string) {})}); status != 0 {
			os.Exit(status)
		}
		return
	}
	report(sandbox.Message{Limits: &sandbox.Limits{Seconds: seconds, Megabytes: megabytes}})
	verdict := judge(suites, func(input string) { report(sandbox.Message{Trying: input}) })
	report(sandbox.Message{Verdict: &verdict})
	os.Exit(0)
}

func judge(suites []trial.Suite, trying func(string)) (verdict sandbox.Verdict) {
	if len(suites) == 0 {
		return sandbox.Verdict{Status: sandbox.Broken, Message: "The check has no suite of tests."}
	}
	var summaries []string
	for _, suite := range suites {
		result, err := suite(trying)
		verdict.Score = result.Score
		switch {
		case errors.Is(err, trial.ErrBlank):
			return sandbox.Verdict{Status: sandbox.Blank, Message: "This exercise is not written yet."}
		case errors.Is(err, trial.ErrMachine):
			return sandbox.Verdict{Status: sandbox.Broken, Message: err.Error()}
		case err != nil:
			verdict.Status, verdict.Message = sandbox.Failed, err.Error()
			return verdict
		}
		summaries = append(summaries, result.Summary)
	}
	verdict.Status, verdict.Message = sandbox.Passed, strings.Join(summaries, "\n")
	return verdict
}
