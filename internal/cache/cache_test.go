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
	"testing"
)

func names(t *testing.T, dir string) (all []string) {
	files, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		all = append(all, file.Name())
	}
	return all
}

func TestAFullDiskKeepsTheOldFileAndNamesTheCure(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if err := WriteBytes(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	err := Write(path, func(w io.Writer) error {
		fmt.Fprint(w, "half")
		return &os.PathError{Op: "write", Err: syscall.ENOSPC}
	})
	if content, _ := os.ReadFile(path); string(content) != "old" || !strings.Contains(fmt.Sprint(err), "no room for "+path) || len(names(t, filepath.Dir(path))) != 1 {
		t.Errorf("the file holds %q, after %v", content, err)
	}
}

func TestOnlyLeftoversAreRemoved(t *testing.T) {
	dir := t.TempDir()
	if err := WriteBytes(filepath.Join(dir, ".file.old"), nil); err != nil {
		t.Fatal(err)
	}
	_ = Write(filepath.Join(dir, "file"), func(io.Writer) error {
		before := names(t, dir)
		if err := RemoveLeftovers(filepath.Join(dir, "file")); err != nil || len(before) != 2 || fmt.Sprint(names(t, dir)) != "[.file.old]" {
			t.Errorf("of %v, %v are left: %v", before, names(t, dir), err)
		}
		return io.EOF
	})
}

func TestWaitingIsAnnouncedAndCanBeGivenUp(t *testing.T) {
	path := filepath.Join(t.TempDir(), "work")
	unlock, err := Wait(t.Context(), path, func() { t.Error("nobody is at work") })
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := Wait(ctx, path, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if unlock, err = Wait(t.Context(), path, unlock); err != nil {
		t.Fatal(err)
	}
	unlock()
}
