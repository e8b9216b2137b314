package machine

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	leastGarbage = 32 << 20 // bytes
	mostPatience = 16
	// A pacer's patience doubles while collecting takes more than this share of one core, and halves under a quarter of it.
	costlyShare = 0.2
	// Reading a corpus makes garbage fast, but briefly. So a pacer judges the cost over this long.
	judgedPeriod = 5 * time.Second
)

// PaceCollector lets garbage grow between collections in proportion to the memory that a collection must scan.
// Go's own rule is in proportion to the whole heap. Most of ours is weights, which hold no pointers and cost
// nothing to collect, so that rule would double a large model's memory for no gain in speed.
// The proportion rises for as long as collecting slows the program, as it does for the parsers that score on the host.
func PaceCollector() { (&pacer{patience: 1, judged: cost{at: time.Now()}}).pace() }

type pacer struct {
	patience uint64 // how many times the usual garbage it allows
	judged   cost   // at its last judgement
}

// A cost is the processor time that all collections have taken, up to a moment.
type cost struct {
	seconds float64
	at      time.Time
}

// judge adapts the patience to the cost of collecting since the last judgement.
func (p *pacer) judge(total cost) {
	period := total.at.Sub(p.judged.at)
	if period < judgedPeriod {
		return
	}
	share := (total.seconds - p.judged.seconds) / period.Seconds()
	p.judged = total
	switch {
	case share > costlyShare:
		p.patience = min(2*p.patience, mostPatience)
	case share < costlyShare/4:
		p.patience = max(p.patience/2, 1)
	}
}

// pace sets when the next collection starts.
func (p *pacer) pace() {
	read := func(name string) metrics.Value {
		sample := []metrics.Sample{{Name: name}}
		metrics.Read(sample)
		return sample[0].Value
	}
	p.judge(cost{seconds: read("/cpu/classes/gc/total:cpu-seconds").Float64(), at: time.Now()})
	live := max(read("/gc/heap/live:bytes").Uint64(), 4<<20) // Go paces a smaller heap as if it had this size.
	garbage := p.patience * max(read("/gc/scan/heap:bytes").Uint64()/2, leastGarbage)
	debug.SetGCPercent(int(max(100*garbage/live, 1)))
	// The next collection frees this object, and so paces the one after it.
	runtime.AddCleanup(new([32]byte), (*pacer).pace, p)
}
