package xla

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/trellis/trellis/internal/cache"
)

func TestTheCacheOfProgramsGivesBackOnlyWhatItKept(t *testing.T) {
	c := programCache{cache.Shelf{Folder: t.TempDir(), Limit: 1000}, "one machine"}
	key := c.Key([]byte("program"), []byte("options"))
	other := c
	other.compiler = "another"
	for _, different := range []string{other.Key([]byte("program"), []byte("options")), c.Key([]byte("programo"), []byte("ptions"))} {
		if different == key {
			t.Error("two compilations have one key")
		}
	}
	if c.Find(key) != nil {
		t.Error("an empty cache has a program")
	}
	c.Keep(key, []byte("instructions"))
	if got := string(c.Find(key)); got != "instructions" {
		t.Errorf("got %q", got)
	}
	path := filepath.Join(c.Folder, key)
	whole, _ := os.ReadFile(path)
	for _, damaged := range [][]byte{nil, whole[:10], whole[:len(whole)-1], bytes.ToUpper(whole)} {
		if err := os.WriteFile(path, damaged, 0o600); err != nil || c.Find(key) != nil {
			t.Errorf("the damaged entry %q is used (%v)", damaged, err)
		}
	}
}

func TestTheCacheOfProgramsDropsWhatWasUsedLongestAgo(t *testing.T) {
	c := programCache{Shelf: cache.Shelf{Folder: t.TempDir(), Limit: 1000}}
	for age, key := range []string{"newer", "older"} {
		c.Keep(key, make([]byte, 400))
		if err := os.Chtimes(filepath.Join(c.Folder, key), time.Time{}, time.Now().Add(-time.Duration(age+1)*time.Hour)); err != nil {
			t.Fatal(err)
		}
	}
	c.Find("older")
	c.Keep("third", make([]byte, 400))
	if c.Find("newer") != nil || c.Find("older") == nil || c.Find("third") == nil {
		t.Error("the wrong programs are left")
	}
}

// It fails by name when GoMLX or go-xla moves what customCall reaches for.
func TestAProgramCallsAKernelAndIsLoadedTheSecondTime(t *testing.T) {
	device, err := Open()
	if err != nil {
		t.Fatal(err)
	}
	if device.Name != "cpu" {
		return // A GPU has neither.
	}
	if runtime.GOOS == "darwin" {
		t.Skip("the plugin for macOS has a later interface than the kernels are written for")
	}
	if !device.hasKernels {
		t.Fatal("the CPU plugin did not take the kernels")
	}
	programs, err := newProgramCache(device.Plugin, cpuTarget())
	if err != nil {
		t.Fatal(err)
	}
	fresh := float32(time.Now().UnixMilli() % 1_000_000) // so that no earlier run has compiled this
	newest := func() (file fs.FileInfo) {
		started := time.Now()
		values, err := Evaluate(func(g *graph.Graph) []*graph.Node {
			inputs := []*graph.Node{graph.Const(g, [][]float32{{1, 2}}), graph.Const(g, [][]float32{{fresh}, {1}})}
			return Kernel("affine", inputs, shapes.Make(dtypes.Float32, 1, 1))
		})
		if err != nil || values[0][0] != fresh+2 {
			t.Fatalf("got %v, %v", values, err)
		}
		entries, _ := os.ReadDir(programs.Folder)
		for _, entry := range entries {
			content, _ := os.ReadFile(filepath.Join(programs.Folder, entry.Name()))
			info, err := entry.Info()
			if err == nil && info.ModTime().After(started.Add(-time.Second)) && bytes.Contains(content, binary.LittleEndian.AppendUint32(nil, math.Float32bits(fresh))) {
				file = info
			}
		}
		return file
	}
	first := newest()
	if second := newest(); first == nil || second == nil || !os.SameFile(first, second) {
		t.Error("the program was not saved, or was compiled and saved again")
	}
}
