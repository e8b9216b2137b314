// Package trellis is a workbench for neural structured prediction. Start with the packages data, lib/model/tagger and
// lib/store; docs/architecture.md is the map. This package only says which code is running.
package trellis

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"runtime/debug"
	"strings"
	"sync"
)

//go:embed go.mod lib/feature lib/loss lib/metric lib/model/*.go lib/model/*/*.go lib/nn lib/train lib/transition lib/xla
//go:embed lib/corpus/scheme.go lib/structure/*.go lib/structure/*/*.go
var source embed.FS

// Fingerprint is a hash of the code that decides what training gives. The store keys models by it,
// so that a change to a loss or an encoder is never hidden by a stored model.
func Fingerprint() string { return fingerprint() }

var fingerprint = sync.OnceValue(func() string {
	hash := sha256.New()
	// Reading embedded files cannot fail.
	_ = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && !strings.HasSuffix(path, "_test.go") {
			content, _ := source.ReadFile(path)
			hash.Write(content)
		}
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil))
})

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
