package xla

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/klauspost/cpuid/v2"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// A programCache keeps compiled programs in a folder, a file each: a checksum, and then what the plugin saved.
// It is only ever a saving of time, so it passes over whatever goes wrong, and the program is then compiled.
type programCache struct {
	folder string
	// compiler is all that a compiled program depends on besides its text and options.
	// Machines that share a home folder thus never run each other's instructions.
	compiler string
	limit    int64 // bytes; beyond it, the programs that were used longest ago go
}

const programCacheLimit = 256 << 20

// cachePrograms gives a plugin the cache, before GoMLX opens it. target names the processor and the compiler's flags.
func cachePrograms(plugin, target string) error {
	programs, err := newProgramCache(plugin, target)
	if err != nil {
		return err
	}
	if table := kernel.WithCache(plugin, programs); table != 0 {
		return pjrt.RegisterPreloadedPlugin(plugin, table)
	}
	return nil
}

func cpuTarget() string {
	return fmt.Sprintln(runtime.GOARCH, cpuid.CPU.BrandName, cpuid.CPU.Family, cpuid.CPU.Model, cpuid.CPU.FeatureSet(), machine.Threads(), cpuFlags())
}

func newProgramCache(plugin, target string) (programCache, error) {
	folder, err := cache.Path("programs")
	if err != nil {
		return programCache{}, err
	}
	file, err := os.Stat(plugin)
	if err != nil {
		return programCache{}, err
	}
	compiler := fmt.Sprintln(plugin, file.Size(), file.ModTime().Unix(), target)
	return programCache{folder, compiler, programCacheLimit}, nil
}

func (c programCache) Key(program, options []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %x %x", c.compiler, sha256.Sum256(program), sha256.Sum256(options))))
}

func (c programCache) Find(key string) []byte {
	path := filepath.Join(c.folder, key)
	content, err := os.ReadFile(path)
	if err != nil || len(content) <= sha256.Size || [sha256.Size]byte(content) != sha256.Sum256(content[sha256.Size:]) {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return content[sha256.Size:]
}

func (c programCache) Keep(key string, compiled []byte) {
	checksum := sha256.Sum256(compiled)
	if cache.WriteBytes(filepath.Join(c.folder, key), slices.Concat(checksum[:], compiled)) == nil {
		c.trim()
	}
}

func (c programCache) trim() {
	entries, _ := os.ReadDir(c.folder)
	var files []fs.FileInfo
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		total += file.Size()
		if total > c.limit {
			_ = os.Remove(filepath.Join(c.folder, file.Name()))
		}
	}
}
