package kit

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/mod/module"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/output"
)

// CheckPack fails if Pack would have to replace a kit.json that is not Trellis's.
func CheckPack(mirror string) error {
	k, err := within(mirror)
	if err != nil {
		return err
	}
	return output.Kit.Check(k.path("kit.json"))
}

// Pack adds a kit to a mirror, from a cache that setup has filled and from the Go module in the folder source.
func Pack(ctx context.Context, mirror, source string, jupyter bool, log io.Writer) error {
	k, err := within(mirror)
	if err != nil {
		return err
	}
	if err := CheckPack(mirror); err != nil {
		return err
	}
	m := manifest{FormatVersion: formatVersion, Platform: platform}
	fmt.Fprintln(log, "Packing the XLA plugin, the page assets and the Go modules")
	if m.Files, err = k.packCache(); err != nil {
		return err
	}
	if err := k.packModules(ctx, source); err != nil {
		return err
	}
	if jupyter {
		fmt.Fprintln(log, "Packing JupyterLab")
		if m.Python, err = k.packWheels(ctx); err != nil {
			return err
		}
	}
	content, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	return cache.WriteBytes(k.path("kit.json"), append(content, '\n'))
}

// packed matches the files of the cache folder that a kit holds.
var packed = []string{"xla/*.so", "assets/*/*", "assets/*/*/*", "assets/*/*/*/*"}

func (k kit) packCache() (files []file, err error) {
	home, err := cache.Path()
	if err != nil {
		return nil, err
	}
	for _, pattern := range packed {
		names, err := fs.Glob(os.DirFS(home), pattern)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			info, err := os.Stat(filepath.Join(home, name))
			if err != nil {
				return nil, err
			}
			if info.IsDir() {
				continue
			}
			sum, err := copyFile(k.path("cache", name), filepath.Join(home, name))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, sum, info.Mode()&0o100 != 0})
		}
	}
	return files, nil
}

// packModules copies what go.sum names from Go's download cache, which is laid out as a module proxy is.
func (k kit) packModules(ctx context.Context, source string) error {
	if _, err := run(ctx, source, "go", "mod", "download"); err != nil {
		return err
	}
	modules, err := run(ctx, source, "go", "env", "GOMODCACHE")
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(source, "go.sum"))
	if err != nil {
		return err
	}
	for line := range strings.Lines(string(sums)) {
		name, rest, _ := strings.Cut(line, " ")
		version, _, _ := strings.Cut(rest, " ")
		extensions := []string{".zip", ".info"}
		if bare, found := strings.CutSuffix(version, "/go.mod"); found {
			version, extensions = bare, []string{".mod"}
		}
		name, nameErr := module.EscapePath(name)
		version, err := module.EscapeVersion(version)
		if err := errors.Join(nameErr, err); err != nil {
			return fmt.Errorf("go.sum: %w", err)
		}
		for _, extension := range extensions {
			// go.sum also names modules that only the tests of other modules need, which Go has not fetched.
			name := filepath.Join(name, "@v", version+extension)
			if _, err := copyFile(k.path("modules", name), filepath.Join(modules, "cache", "download", name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

// packWheels fetches the very versions that this machine's JupyterLab runs on, and names the Python that they suit.
func (k kit) packWheels(ctx context.Context) (version string, err error) {
	python, err := cache.Path("lab", "venv", "bin", "python")
	if err != nil {
		return "", err
	}
	installed, err := run(ctx, "", python, "-I", "-m", "pip", "freeze", "--all", "--exclude", "pip")
	if err != nil {
		return "", err
	}
	pip := []string{"-I", "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", k.path("wheels")}
	if _, err := run(ctx, "", python, append(pip, strings.Split(installed, "\n")...)...); err != nil {
		return "", err
	}
	return run(ctx, "", python, "-I", "-c", "import sys; print('Python %d.%d' % sys.version_info[:2])")
}

func run(ctx context.Context, dir, program string, args ...string) (string, error) {
	command := exec.CommandContext(ctx, program, args...)
	var complaints strings.Builder
	command.Dir, command.Stderr = dir, &complaints
	said, err := command.Output()
	if err != nil {
		all := strings.TrimSpace(complaints.String())
		return "", fmt.Errorf("%s %.40s: %w: %s", filepath.Base(program), strings.Join(args, " "), err, all[strings.LastIndex(all, "\n")+1:])
	}
	return strings.TrimSpace(string(said)), nil
}

// copyFile gives the SHA-256 of what it copied.
func copyFile(to, from string) (sum string, err error) {
	source, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer source.Close()
	hash := sha256.New()
	err = cache.Write(to, func(w io.Writer) error {
		_, err := io.Copy(io.MultiWriter(w, hash), source)
		return err
	})
	return hex.EncodeToString(hash.Sum(nil)), err
}

func checksum(path string) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer source.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, source)
	return hex.EncodeToString(hash.Sum(nil)), err
}
