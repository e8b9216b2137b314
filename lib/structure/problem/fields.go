package problem

import (
	"slices"
	"strings"
)

// reader reads the fields of one problem. It keeps the first error, and after it does nothing.
type reader struct {
	*object
	err error
}

func (r *reader) fail(name, format string, args ...any) {
	if f, _ := r.find(name); r.err == nil {
		r.err = r.errorf(f.offset, format, args...)
	}
}

// allow refuses every field but those named.
func (r *reader) allow(names ...string) {
	for _, f := range r.fields {
		if !slices.Contains(names, f.name) {
			r.fail(f.name, "unknown field %q; want %s", f.name, strings.Join(names, ", "))
		}
	}
}

// optional returns a field's array, which has no shape if the field is absent.
func (r *reader) optional(name string) Array {
	f, ok := r.find(name)
	if !ok || r.err != nil {
		return Array{}
	}
	var a Array
	if a, r.err = r.array(f); r.err != nil {
		return Array{}
	}
	return a
}

func (r *reader) required(name string) Array {
	if _, ok := r.find(name); !ok {
		r.fail(name, "field %q is missing", name)
	}
	return r.optional(name)
}

// shape checks the shape of an array that is present. The axes are named for the message.
func (r *reader) shape(name string, a Array, axes string, shape ...int) {
	switch {
	case a.Shape == nil || a.fits(shape):
	case len(a.Shape) != len(shape):
		r.fail(name, "%s has shape %s; want %s%s", name, subscripts(a.Shape), name, axes)
	default:
		r.fail(name, "%s has shape %s; want %s, as %s%s", name, subscripts(a.Shape), subscripts(shape), name, axes)
	}
}

// sized returns the values of an optional field of a known shape.
func (r *reader) sized(name, axes string, shape ...int) []float64 {
	a := r.optional(name)
	r.shape(name, a, axes, shape...)
	return a.Values
}

func (r *reader) manyRoots() bool {
	f, ok := r.find("single_root")
	if text := string(f.text); ok && text != "true" && text != "false" {
		r.fail(f.name, "single_root must be true or false")
	}
	return string(f.text) == "false"
}

// room reports whether all is well so far, and the parts fit in memory.
// Fields that are left out can stand for far more scores than the file holds.
func (r *reader) room(parts int) bool {
	if parts > 1<<26 {
		r.fail("structure", "the problem has %d parts, and the limit is %d", parts, 1<<26)
	}
	return r.err == nil
}
