package machine

import (
	"testing"
	"time"
)

func TestThePacerAllowsMoreGarbageOnlyWhileCollectingIsCostly(t *testing.T) {
	p := pacer{patience: 1}
	var total cost
	for _, phase := range []struct {
		name    string
		share   float64 // of each second that collecting takes
		seconds int
		want    uint64
	}{
		{"a brief burst", 0.3, 1, 1},
		{"cheap collections", 0.001, 29, 1},
		{"costly ones", 0.5, 10, 4},
		{"bearable ones", 0.1, 30, 4},
		{"costly ones without end", 0.5, 100, mostPatience},
		{"cheap ones again", 0.001, 100, 1},
	} {
		for range phase.seconds {
			total.seconds += phase.share
			total.at = total.at.Add(time.Second)
			p.judge(total)
		}
		if p.patience != phase.want {
			t.Errorf("after %s the patience is %d, and not %d", phase.name, p.patience, phase.want)
		}
	}
}
