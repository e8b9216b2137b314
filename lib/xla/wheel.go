package xla

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/python"
)

// pip asks a failing server again by itself, but most versions give up on a download that is cut or stalls.
const pipTries = 3

var pipPause = 3 * time.Second

// downloadWheel gives the path of a wheel that it has put in the folder dir. It asks pip, which knows the user's proxy
// and package index, and passes the options on.
func downloadWheel(ctx context.Context, log io.Writer, dir, requirement string, options ...string) (string, error) {
	interpreter, err := python.WithPip(ctx, filepath.Join(dir, "venv"))
	if err != nil {
		return "", fmt.Errorf("cannot download %s: %w", requirement, err)
	}
	args := []string{"-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps", "--only-binary", ":all:", "--dest", dir, requirement}
	pip := func() ([]byte, error) {
		return exec.CommandContext(ctx, interpreter, append(args, options...)...).CombinedOutput()
	}
	notify := func(_ error, pause time.Duration) { fmt.Fprintf(log, "pip failed; trying again in %s\n", pause) }
	said, err := backoff.Retry(ctx, pip,
		backoff.WithBackOff(backoff.NewConstantBackOff(pipPause)), backoff.WithMaxTries(pipTries), backoff.WithMaxElapsedTime(0), backoff.WithNotify(notify))
	if err != nil {
		return "", fmt.Errorf("pip could not download %s (%w): check the network and try again. It said:\n%s", requirement, err, complaint(string(said)))
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) == ".whl" {
			return filepath.Join(dir, file.Name()), nil
		}
	}
	return "", errors.Join(fmt.Errorf("pip downloaded no wheel for %s", requirement), err)
}

// complaint is what pip said, or only the last line of that if it ends with Python's traceback, which gives the cause there.
func complaint(said string) string {
	said = strings.TrimSpace(said)
	if strings.Contains(said, "Traceback (most recent call last)") {
		return said[strings.LastIndexByte(said, '\n')+1:]
	}
	return said
}

// openWheel opens a wheel, provided that its SHA-256 is sum.
func openWheel(wheel, sum string) (*zip.ReadCloser, error) {
	file, err := os.Open(wheel)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := cache.Verify(file, sum, filepath.Base(wheel)); err != nil {
		return nil, err
	}
	return zip.OpenReader(wheel)
}
