// Package cache owns Trellis's folder on the user's machine, and fetches pinned files into it.
// A file appears under its final name only when it is whole and its checksum is right.
package cache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// Path joins names onto the cache folder: TRELLIS_HOME, or else "trellis" in the user's cache folder.
// The result is absolute, and need not exist.
func Path(names ...string) (string, error) {
	home := os.Getenv("TRELLIS_HOME")
	if home == "" {
		base, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no folder for the cache (%w): set TRELLIS_HOME", err)
		}
		home = filepath.Join(base, "trellis")
	}
	return filepath.Abs(filepath.Join(home, filepath.Join(names...)))
}

// Write makes the file at path, and its folder, from what fill writes. If fill fails, path stays as it was.
func Write(path string, fill func(io.Writer) error) error {
	return explainFullDisk(path, write(path, fill))
}

// explainFullDisk gives the cure if err says that there was no room for path, and otherwise err.
func explainFullDisk(path string, err error) error {
	for _, full := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if errors.Is(err, full) {
			return fmt.Errorf("there is no room for %s (%w): free some space, and try again", path, full)
		}
	}
	return err
}

func write(path string, fill func(io.Writer) error) error {
	dir := filepath.Dir(path)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	pending, err := renameio.NewPendingFile(path, renameio.WithTempDir(dir), renameio.WithPermissions(0o644))
	if err != nil {
		return err
	}
	defer pending.Cleanup() //nolint:errcheck // It only removes the temporary file after a failure.
	if err := fill(pending); err != nil {
		return err
	}
	return pending.CloseAtomicallyReplace()
}

// WriteBytes is Write for content that is at hand.
func WriteBytes(path string, content []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// RemoveLeftovers deletes the unfinished copies of path that killed processes left. The caller must hold a lock that
// keeps other writers away.
func RemoveLeftovers(path string) error {
	files, err := os.ReadDir(filepath.Dir(path))
	for _, file := range files {
		// That is how renameio names them.
		if number, found := strings.CutPrefix(file.Name(), "."+filepath.Base(path)); found && number != "" && strings.Trim(number, "0123456789") == "" {
			err = errors.Join(err, os.Remove(filepath.Join(filepath.Dir(path), file.Name())))
		}
	}
	return err
}

// Lock waits until no other process works on path, and returns the function that lets the next one in.
func Lock(path string) (unlock func(), err error) { return Wait(context.Background(), path, func() {}) }

// Wait is Lock for work that may be long. It calls waiting if another process is at work, and gives up when ctx ends.
func Wait(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(path + ".lock")
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking %s: %w", path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// Check gives the cache folder, if files can be made in it.
func Check() (string, error) {
	probe, err := Path("probe")
	if err == nil {
		err = WriteBytes(probe, nil)
	}
	if err != nil {
		return "", fmt.Errorf("%w: set TRELLIS_HOME to a folder that you can write in", err)
	}
	return filepath.Dir(probe), os.RemoveAll(probe)
}
