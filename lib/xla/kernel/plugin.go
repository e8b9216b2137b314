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

// Register lets the programs of the CPU plugin at path call each kernel, as the custom call "trellis_" and its name,
// and makes that plugin's compiler use the cache. Call it once. It gives the table of functions to use in the place of
// the plugin's own, or 0 if this is not the version of the plugin's interface that the kernels are written for.
func Register(path string, programs Cache) (table uintptr) {
	cache = programs
	file := C.CString(path)
	defer C.free(unsafe.Pointer(file))
	return uintptr(C.trellis_register(file))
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
