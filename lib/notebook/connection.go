package notebook

import (
	"context"
	_ "embed" // for the script
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

//go:embed run.py
var runScript string

// A connection is a running kernel, reached through Jupyter's own client.
type connection struct {
	requests io.Writer
	replies  *json.Decoder
	log      strings.Builder // of the client and the kernel; read it only after close
	close    func() error
}

func (e environment) connect(ctx context.Context, dir string, env []string) (*connection, error) {
	command := e.jupyter(ctx, env, "-c", runScript, ipynb.KernelName)
	c := &connection{}
	command.Dir, command.Stderr = dir, &c.log
	stopGently(command)
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	c.requests, c.replies = requests, json.NewDecoder(replies)
	c.close = sync.OnceValue(func() error {
		requests.Close()
		return command.Wait()
	})
	return c, command.Start()
}

// stopGently gives Jupyter time to stop its kernels when the command's context ends.
func stopGently(command *exec.Cmd) {
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.WaitDelay = 20 * time.Second
}

// execute runs one cell. Its error is about the kernel: the cell's own failure is among the outputs.
func (c *connection) execute(source ipynb.Text) (outputs []ipynb.Output, err error) {
	if err = json.NewEncoder(c.requests).Encode(string(source)); err == nil {
		err = c.replies.Decode(&outputs)
	}
	if err != nil {
		_ = c.close() // The log says more than the exit status.
		return nil, fmt.Errorf("the kernel stopped (%w): %s", err, lastLines(c.log.String(), 3))
	}
	return outputs, nil
}
