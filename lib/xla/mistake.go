package xla

import (
	"fmt"
	"path"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
)

// catch, when deferred, turns a panic of GoMLX into a one-line error, which names the user's line if it is to blame.
func catch(doing string, err *error) {
	cause := recover()
	if cause == nil {
		return
	}
	line := firstLine(fmt.Errorf("%v", cause))
	if strings.Contains(line, "Out of memory") {
		line = "the device is out of memory: lower the setting batch, or the model's sizes"
	}
	if place, called := UsersLine(); place != "" && !strings.Contains(line, place) {
		if called != "" {
			doing += ", in " + called
		}
		doing += ", at " + place
	}
	*err = fmt.Errorf("%s: %s", doing, line)
}

// libraries start the names of the functions that are not a user's.
var libraries = []string{"runtime.", "slices.", "sync.", ourLibrary, "github.com/gomlx/", "github.com/pkg/errors"}

var ourLibrary = path.Dir(reflect.TypeFor[Device]().PkgPath()) + "/"

// UsersLine is for a deferred function, while a panic is under way in the building of a graph. It gives the file and
// line of the innermost caller that is neither Trellis's library nor GoMLX, and the function of theirs that it called.
// Both are empty if the graph's code is all theirs.
func UsersLine() (place, called string) {
	callers := make([]uintptr, 128)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if strings.HasSuffix(frame.Function, "xla.(*Device).Compile") || strings.HasSuffix(frame.Function, "xla.(*Program).Run") {
			break
		}
		inLibrary := slices.ContainsFunc(libraries, func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) })
		if !inLibrary || strings.HasSuffix(frame.File, "_test.go") {
			return fmt.Sprintf("%s:%d", filepath.Base(frame.File), frame.Line), called
		}
		called = strings.ReplaceAll(path.Base(frame.Function), "[...]", "")
		if strings.HasPrefix(called, "runtime.") { // The user's own code panicked.
			called = ""
		}
	}
	return "", ""
}
