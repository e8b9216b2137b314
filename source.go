// Package trellis is a workbench for neural structured prediction. Start with the packages data, lib/model/tagger and
// lib/store; docs/architecture.md is the map. This package only says which code is running.
package trellis

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"fmt"
	"io/fs"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
)

// The patterns take in every package of the library, so a new one needs no line here. They name no folder,
// which would bring its testdata along.
//
//go:embed go.mod data/*.go data/*.tsv data/*/*/*.go internal/*/*.go
//go:embed lib/*/*.go lib/*/*.tsv lib/*/*/*.go lib/*/*/*.c lib/*/*/*.h lib/*/*/*/*.go lib/*/*/*/*.s
var source embed.FS

// unrelated are the folders whose code cannot change a model, because nothing that trains imports them.
var unrelated = []string{
	"internal/assets", "internal/browser", "internal/echarts", "internal/fuzz", "internal/kit",
	"lib/classroom", "lib/cli", "lib/notebook", "lib/report", "lib/study", "lib/view",
}

// Fingerprint is a hash of the code that decides what training gives. The store keys models by it,
// so that a change to a loss or an encoder is never hidden by a stored model.
func Fingerprint() string { return fingerprint() }

var fingerprint = sync.OnceValue(func() string { return hashSource(source) })

// hashSource hashes the names and contents of files, apart from tests and the unrelated folders.
func hashSource(files fs.FS) string {
	hash := sha256.New()
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, _ error) error {
		if slices.Contains(unrelated, path) {
			return fs.SkipDir
		}
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			content, _ := fs.ReadFile(files, path)
			fmt.Fprintln(hash, path, len(content))
			hash.Write(content)
		}
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil))
}

var commit string // set by the Makefile

// Commit names the commit that the program was built from, or is empty if that is unknown.
func Commit() string {
	if info, ok := debug.ReadBuildInfo(); ok && commit == "" {
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				return setting.Value
			}
		}
	}
	return commit
}
