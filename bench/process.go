package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/trellis/trellis/internal/cache"
)

var requirements = []string{
	"torch==2.13.0", "pytorch-crf==0.7.2", "torch-struct==0.5", "supar==1.1.4", "numpy==2.4.6", "python-crfsuite==0.9.12",
	"transformers==5.27.1", "onnx==1.24.0", "onnxruntime==1.32.0",
}

// installPeers gives the Python of an environment that has the requirements.
func installPeers(ctx context.Context) (string, error) {
	dir, err := cache.Path("peers")
	if err != nil {
		return "", err
	}
	fmt.Fprintln(os.Stderr, "Checking the peers in", dir, "(some 5 GB the first time)")
	python := filepath.Join(dir, "bin", "python")
	for _, args := range [][]string{{"python3", "-m", "venv", dir}, append([]string{python, "-m", "pip", "install", "--quiet"}, requirements...)} {
		cmd := exec.CommandContext(ctx, args[0], args[1:]...)
		cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
		if err := cmd.Run(); err != nil {
			return "", fmt.Errorf("installing the peers: %w", err)
		}
	}
	return python, nil
}

// execute runs a command that prints one JSON value.
func execute[T any](ctx context.Context, args ...string) (printed T, c cost, err error) {
	var output bytes.Buffer
	if c, err = spend(ctx, &output, args...); err != nil {
		return printed, c, err
	}
	return printed, c, json.Unmarshal(output.Bytes(), &printed)
}

func peer(script string) string { return filepath.Join("bench", "peers", script) }
