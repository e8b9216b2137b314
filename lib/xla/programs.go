package xla

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/klauspost/cpuid/v2"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/xla/kernel"
)

// A programCache keeps compiled programs, as the plugin saves them.
type programCache struct {
	cache.Shelf
	// compiler is all that a compiled program depends on besides its text and options.
	// Machines that share a home folder thus never run each other's instructions.
	compiler string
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
	return programCache{cache.Shelf{Folder: folder, Limit: programCacheLimit}, compiler}, nil
}

func (c programCache) Key(program, options []byte) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%s %x %x", c.compiler, sha256.Sum256(program), sha256.Sum256(options))))
}

func (c programCache) Keep(key string, compiled []byte) {
	c.Shelf.Keep(key, compiled)
	c.Trim()
}
