// Package code hashes the source of a user's types, so that the store can tell when one has been edited.
package code

import (
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/trellis/trellis/internal/cache"
)

// Hash changes whenever the code of one of the types does, or of anything that they use. It is "" for no types.
//
// It reads the declarations that the types reach in their own packages, without comments, so that the rest of a program
// or a notebook may change freely. Where that would not be safe, as when the source is gone or is newer than the program,
// it hashes the whole program. The cache keeps each program's answers, so that a sweep outlives an edit to its source.
func Hash(types []reflect.Type) (string, error) {
	if len(types) == 0 {
		return "", nil
	}
	p, err := running()
	if err != nil {
		return "", err
	}
	all := sha256.New()
	for _, t := range types {
		own, err := p.hashOf(folderOf(t), t.PkgPath(), t.Name())
		if err != nil {
			return "", err
		}
		fmt.Fprintln(all, own)
	}
	return fmt.Sprintf("%x", all.Sum(nil)), nil
}

// A program is an executable file.
type program struct {
	hash  string
	built time.Time
}

var running = sync.OnceValues(func() (p program, err error) {
	path, err := os.Executable()
	if err != nil {
		return p, err
	}
	file, err := os.Open(path)
	if err != nil {
		return p, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return p, err
	}
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return program{fmt.Sprintf("%x", hash.Sum(nil)), info.ModTime()}, err
})

// hashOf is the hash of one type, of the package at importPath, which was compiled from that folder.
func (p program) hashOf(folder, importPath, name string) (string, error) {
	kept, err := cache.Path("code", fmt.Sprintf("%x", sha256.Sum256(fmt.Appendln(nil, p.hash, importPath, name))))
	if err != nil {
		return "", err
	}
	if hash, err := os.ReadFile(kept); err == nil {
		return string(hash), nil
	}
	hash := p.hash
	declarations := sha256.New()
	if source, ok := readPackage(folder, p.built); ok && source.write(declarations, name) {
		hash = fmt.Sprintf("%x", declarations.Sum(nil))
	}
	return hash, cache.WriteBytes(kept, []byte(hash))
}

// folderOf finds where a type's methods were compiled from, or gives "".
func folderOf(t reflect.Type) string {
	for method := range t.Methods() {
		function := runtime.FuncForPC(method.Func.Pointer())
		if file, _ := function.FileLine(function.Entry()); filepath.IsAbs(file) && strings.HasSuffix(file, ".go") {
			return filepath.Dir(file)
		}
	}
	return ""
}
