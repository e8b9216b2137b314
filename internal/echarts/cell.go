//go:build trellis_cell

package echarts

import (
	"context"
	"fmt"
	"os/exec"
)

// New starts a process of Tool, which ends with this one, when its input does.
func New() (Engine, error) {
	command := exec.CommandContext(context.Background(), Tool)
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	replies, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, fmt.Errorf("cannot draw charts (%w): run `trellis setup`", err)
	}
	return remote(requests, replies), nil
}
