package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

// A gonb is the running GoNB, of which this program is the only client.
type gonb struct {
	wire.Channels
	jupyter wire.Channels   // gets the messages that are not about the cell under way
	alive   context.Context // ends with the process, and its cause says how
	process *os.Process
	private string       // the folder of its sockets
	scratch string       // the folder where it builds cells
	info    wire.Message // its description of itself
}

func startGoNB(ctx context.Context, connectionFile, checkout string, jupyter wire.Channels) (*gonb, error) {
	private, err := os.MkdirTemp("", "trellis")
	if err != nil {
		return nil, err
	}
	g := &gonb{jupyter: jupyter, private: private}
	connection := wire.Local(filepath.Join(private, "s"))
	// GoNB's widgets take the kernel's id from the name of this file.
	if err = g.launch(ctx, connection, filepath.Join(private, filepath.Base(connectionFile)), checkout); err == nil {
		err = g.connect(connection)
	}
	if err != nil {
		g.close()
		return nil, fmt.Errorf("GoNB does not start (%w): run `trellis setup`", err)
	}
	return g, nil
}

func (g *gonb) launch(ctx context.Context, connection wire.Connection, connectionFile, checkout string) error {
	content, err := json.Marshal(connection)
	if err != nil {
		return err
	}
	if err := os.WriteFile(connectionFile, content, 0o600); err != nil {
		return err
	}
	// GoNB starts gopls if it finds one, which nothing would use. So it first sees Go alone, and connect restores PATH.
	goTool, err := exec.LookPath("go")
	if err != nil {
		return err
	}
	command := exec.CommandContext(ctx, "gonb", "-kernel", connectionFile, "-raw_error", "-go_work="+checkout,
		"-logtostderr=false", "-log_file="+os.DevNull, "-stderrthreshold=FATAL") // It logs each cell's mistakes as its own.
	command.Env = append(command.Environ(), "PATH="+filepath.Dir(goTool))
	command.Stderr = os.Stderr
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	if err := command.Start(); err != nil {
		return err
	}
	g.process = command.Process
	alive, ended := context.WithCancelCause(context.Background())
	g.alive = alive
	go func() {
		_ = command.Wait() // The state says the same.
		ended(fmt.Errorf("GoNB ended: %v", command.ProcessState))
	}()
	return nil
}

func (g *gonb) connect(connection wire.Connection) (err error) {
	if g.Channels, err = connection.Dial(g.alive); err != nil {
		return err
	}
	if g.info, err = g.Greet(g.alive); err != nil {
		return err
	}
	// GoNB would run "go get" for every cell, though all the modules that Trellis uses are at hand.
	path := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(os.Getenv("PATH"))
	if _, err = g.command("%noautoget\n%env PATH \"" + path + "\""); err != nil {
		return err
	}
	g.scratch, err = g.command(`!printf %s "$GONB_TMP_DIR"`)
	return err
}

// command runs GoNB's own commands where no client sees them, and gives what they printed.
func (g *gonb) command(code string) (printed string, err error) {
	request := wire.New("execute_request", wire.Execute{Code: code, Silent: true})
	reply, err := g.execute(context.Background(), request, func(output wire.Message) {
		if stream := wire.Read[wire.Stream](output.Content); stream.Name == "stdout" {
			printed += stream.Text
		}
	})
	if failure := wire.Read[wire.Reply](reply.Content).Error; failure != nil {
		return "", fmt.Errorf("%s: %s", code, failure.Value)
	}
	return printed, err
}

// execute runs a cell, hands each of its outputs to show, and gives its reply. When stop ends, so does the cell.
// An error says that GoNB is gone.
func (g *gonb) execute(stop context.Context, request wire.Message, show func(wire.Message)) (reply wire.Message, err error) {
	g.Shell.Send(request)
	stopped := stop.Done()
	var again <-chan time.Time
	for idle := false; !idle || reply.Type == ""; {
		select {
		case m := <-g.Shell.Received:
			if m.ParentID == request.ID {
				reply = m
			} else {
				g.jupyter.Shell.Send(m)
			}
		case m := <-g.Published.Received:
			switch {
			case m.ParentID != request.ID:
				g.jupyter.Published.Send(m)
			case m.Type == "status":
				idle = wire.Read[wire.Status](m.Content).State == "idle"
			default:
				show(m)
			}
		case <-stopped:
			// An interruption is lost if it comes between two of GoNB's steps, so it is repeated.
			stopped = nil
			again = time.Tick(200 * time.Millisecond)
			g.interrupt()
		case <-again:
			g.interrupt()
		case <-g.alive.Done():
			return reply, context.Cause(g.alive)
		}
	}
	return reply, nil
}

// interrupt stops what GoNB is running. GoNB itself interrupts a cell's program, once, and kills it five seconds later.
// It leaves Go's tools alone.
func (g *gonb) interrupt() {
	_ = g.process.Signal(os.Interrupt) // If it has ended, execute hears of that.
	children, _ := (&process.Process{Pid: int32(g.process.Pid)}).Children()
	for _, child := range children {
		if name, _ := child.Name(); name == "go" || name == "goimports" {
			interruptAll(child)
		}
	}
}

// interruptAll does what Ctrl-C does in a terminal. The go command counts on that to stop the compiler and the linker.
func interruptAll(p *process.Process) {
	children, _ := p.Children()
	_ = p.SendSignal(syscall.SIGINT) // It may just have ended.
	for _, child := range children {
		interruptAll(child)
	}
}

// sources are the files in which GoNB may write a cell's program.
var sources = []string{"main.go", "main_test.go"}

// source gives the program of the cell under way, or "" if GoNB has not written one.
func (g *gonb) source() string {
	for _, name := range sources {
		if content, err := os.ReadFile(filepath.Join(g.scratch, name)); err == nil {
			return string(content)
		}
	}
	return ""
}

func (g *gonb) removeSource() {
	for _, name := range sources {
		_ = os.Remove(filepath.Join(g.scratch, name)) // GoNB tries again, and reports a failure.
	}
}

// close ends GoNB, which interrupts the program that it is running and removes its folder.
func (g *gonb) close() {
	if g.process != nil {
		_ = g.process.Signal(syscall.SIGTERM)
		select {
		case <-g.alive.Done():
		case <-time.After(2 * time.Second): // Jupyter is about to kill us both.
			_ = g.process.Kill()
		}
	}
	_ = os.RemoveAll(g.private)
}
