// Package echarts runs the ECharts library without a browser.
//
// The JavaScript interpreter would be a fifth of the time that a notebook's cell takes to link. So under the kernel's build tag,
// trellis_cell, an engine is a process of the program [Tool], and otherwise it runs in this one.
package echarts

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

const (
	// Script is the library's file among the assets.
	Script = "dist/echarts.min.js"
	// Tool is the program that calls [Serve]. It is installed with the kernel, on its PATH.
	Tool = "trellis-charts"
)

// An Engine draws as SVG the chart that an option, in JSON, describes. It serves one goroutine at a time.
type Engine func(option string, width, height int) (string, error)

type request struct {
	Option        string
	Width, Height int
}

type reply struct{ SVG, Error string }

// Serve answers requests until they end. An engine that fails, or fails to start, says so in the reply.
func Serve(requests io.Reader, replies io.Writer, newEngine func() (Engine, error)) error {
	decoder := json.NewDecoder(requests)
	draw, startErr := newEngine()
	for decoder.More() {
		var r request
		if err := decoder.Decode(&r); err != nil {
			return err
		}
		var answer reply
		err := startErr
		if err == nil {
			answer.SVG, err = draw(r.Option, r.Width, r.Height)
		}
		if err != nil {
			answer.Error = err.Error()
		}
		if err := json.NewEncoder(replies).Encode(answer); err != nil {
			return err
		}
	}
	return nil
}

// remote is the engine at the other end of which [Serve] runs.
func remote(requests io.Writer, replies io.Reader) Engine {
	decoder := json.NewDecoder(replies)
	return func(option string, width, height int) (string, error) {
		var answer reply
		err := json.NewEncoder(requests).Encode(request{option, width, height})
		if err == nil {
			err = decoder.Decode(&answer)
		}
		if err != nil {
			return "", fmt.Errorf("%s has stopped: %w", Tool, err)
		}
		if answer.Error != "" {
			return "", errors.New(answer.Error)
		}
		return answer.SVG, nil
	}
}
