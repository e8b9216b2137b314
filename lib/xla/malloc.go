package xla

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <malloc.h>
static void keep_freed_memory(void) {
	mallopt(M_MMAP_THRESHOLD, 32 << 20);
	mallopt(M_TRIM_THRESHOLD, 256 << 20);
	mallopt(M_TOP_PAD, 16 << 20);
	mallopt(M_ARENA_MAX, 1);
}
#else
static void keep_freed_memory(void) {}
#endif
*/
import "C"

// keepFreedMemory stops glibc from returning XLA's scratch space to the kernel after every step,
// only to fault each page in again for the next.
func keepFreedMemory() { C.keep_freed_memory() }
