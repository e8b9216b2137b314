package machine

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const leastGarbage = 32 << 20 // bytes

// PaceCollector lets garbage grow between collections in proportion to the memory that a collection must scan.
// Go's own rule is in proportion to the whole heap. Most of ours is weights, which hold no pointers and cost
// nothing to collect, so that rule would double a large model's memory for no gain in speed.
func PaceCollector() {
	sizes := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
	metrics.Read(sizes)
	live := max(sizes[0].Value.Uint64(), 4<<20) // Go paces a smaller heap as if it had this size.
	garbage := max(sizes[1].Value.Uint64()/2, leastGarbage)
	debug.SetGCPercent(int(max(100*garbage/live, 1)))
	// The next collection frees this object, and so paces the one after it.
	runtime.AddCleanup(new([32]byte), func(struct{}) { PaceCollector() }, struct{}{})
}
