package kernel

// #include <stdlib.h>
// #include "plugin.h"
import "C"

import "unsafe"

// A Cache keeps compiled programs. Several calls may run at once.
type Cache interface {
	// Key sums up a program's text and the compiler's options.
	Key(program, options []byte) string
	// Find gives the compiled program of a key, or nil.
	Find(key string) []byte
	// Keep saves one. It may not hold on to compiled.
	Keep(key string, compiled []byte)
}

var cache Cache

// Register lets the programs of the CPU plugin at path call each kernel, as the custom call "trellis_" and its name.
// It fails if the plugin has another version of the interface than the kernels are written for.
func Register(path string) (ok bool) {
	file := C.CString(path)
	defer C.free(unsafe.Pointer(file))
	return C.trellis_add_kernels(file) != 0
}

// WithCache makes the compiler of the plugin at path use the cache. Only the last plugin that it was called for may compile.
// It gives the table of functions to use in the place of the plugin's own, or 0 if the plugin is too old.
func WithCache(path string, programs Cache) (table uintptr) {
	cache = programs
	file := C.CString(path)
	defer C.free(unsafe.Pointer(file))
	return uintptr(C.trellis_add_cache(file))
}

func bytesAt(first *C.char, length C.size_t) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(first)), length)
}

//export trellisProgramKey
func trellisProgramKey(program *C.char, length C.size_t, options *C.char, optionsLength C.size_t) *C.char {
	return C.CString(cache.Key(bytesAt(program, length), bytesAt(options, optionsLength)))
}

//export trellisFindProgram
func trellisFindProgram(key *C.char, length *C.size_t) *C.char {
	compiled := cache.Find(C.GoString(key))
	if compiled == nil {
		return nil
	}
	*length = C.size_t(len(compiled))
	return (*C.char)(C.CBytes(compiled))
}

//export trellisKeepProgram
func trellisKeepProgram(key, compiled *C.char, length C.size_t) {
	cache.Keep(C.GoString(key), bytesAt(compiled, length))
}
