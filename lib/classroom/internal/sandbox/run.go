package sandbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"os/exec"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

// An Outcome is a verdict, and what the answer printed while it worked on its last input.
type Outcome struct {
	Verdict
	Printed string
}

// Run starts the command as a child, as another user if one is given, and waits for it. The child names its own
// limits, and the fields that are set in override take their place. An error is about the machine or the context.
func Run(ctx context.Context, command *exec.Cmd, user *syscall.Credential, override Limits) (Outcome, error) {
	heard := &listener{token: rand.Text(), limits: Usual}
	command.Env = append(command.Environ(), childVariable+"=1")
	command.Stdout, command.Stderr = heard, heard
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: user}
	command.WaitDelay = time.Second // A process that the child started may be holding the pipe.
	stdin, err := command.StdinPipe()
	if err != nil {
		return Outcome{}, err
	}
	if err := command.Start(); err != nil {
		return Outcome{}, err
	}
	fmt.Fprintln(stdin, heard.token)
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	kill := func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	defer kill()

	var stopped *Verdict
	start, ticks := time.Now(), time.Tick(20*time.Millisecond)
	for {
		select {
		case <-ended:
			return heard.outcome(stopped, command.ProcessState), ctx.Err()
		case <-ticks:
			limits := heard.currentLimits()
			limits = Limits{cmp.Or(override.Seconds, limits.Seconds), cmp.Or(override.Megabytes, limits.Megabytes)}
			if stopped = cmp.Or(stopped, limits.breach(command.Process.Pid, time.Since(start))); stopped != nil || ctx.Err() != nil {
				kill()
			}
		}
	}
}

// breach says which limit a process is over, if any. The limit is on processor time, so that a busy machine costs no
// points. The clock gets far longer, and catches code that sleeps.
func (l Limits) breach(pid int, elapsed time.Duration) *Verdict {
	seconds, megabytes := usage(pid)
	switch {
	case megabytes > l.Megabytes:
		return &Verdict{Status: Memory, Message: fmt.Sprintf("It was stopped for using more than %d MB of memory.", l.Megabytes)}
	case seconds > l.Seconds:
		return &Verdict{Status: Timeout, Message: fmt.Sprintf("It was stopped after %g s of processor time: look for an endless loop, or for work that grows exponentially.", l.Seconds)}
	case elapsed.Seconds() > 10+5*l.Seconds:
		return &Verdict{Status: Timeout, Message: fmt.Sprintf("It was stopped after %g s by the clock.", 10+5*l.Seconds)}
	}
	return nil
}

// usage is a process's processor time and resident memory. What cannot be read, as of a process that has ended, is 0.
func usage(pid int) (seconds float64, megabytes int) {
	child := process.Process{Pid: int32(pid)}
	if times, err := child.Times(); err == nil {
		seconds = times.User + times.System
	}
	if memory, err := child.MemoryInfo(); err == nil {
		megabytes = int(memory.RSS >> 20)
	}
	return seconds, megabytes
}
