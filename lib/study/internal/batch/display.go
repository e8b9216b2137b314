package batch

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// A display shows all the runs as one: a line for each that ends, and under them a bar on a terminal,
// or elsewhere a line for each tenth of the work.
type display struct {
	mu       sync.Mutex
	log      io.Writer
	bar      *progressbar.ProgressBar
	runs     []Run
	start    time.Time
	done     map[int]float64 // the share of each run that has begun
	ended    int
	tenths   int
	failures map[int]error
}

const barLength = 1000

func newDisplay(log io.Writer, runs []Run) *display {
	d := &display{log: log, runs: runs, start: time.Now(), done: map[int]float64{}, failures: map[int]error{}}
	if file, ok := log.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		d.bar = progressbar.NewOptions(barLength, progressbar.OptionSetWriter(log), progressbar.OptionSetWidth(20),
			progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return d
}

func (d *display) advance(run Run, done float64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done[run.Number] = done
	d.draw()
}

func (d *display) end(run Run, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done[run.Number] = 1
	d.ended++
	outcome := "trained"
	if err != nil {
		d.failures[run.Number], outcome = err, "failed"
	}
	d.clear()
	fmt.Fprintf(d.log, "[%d/%d] %s: %s\n", d.ended, len(d.runs), run.Label, outcome)
	if d.ended < len(d.runs) {
		d.draw()
	}
}

func (d *display) draw() {
	var done, total float64
	for _, run := range d.runs {
		done, total = done+run.Seconds*d.done[run.Number], total+run.Seconds
	}
	status := fmt.Sprintf("%d running, %d waiting", len(d.done)-d.ended, len(d.runs)-len(d.done))
	if done > 0 {
		status += fmt.Sprintf(", about %s left", time.Duration(float64(time.Since(d.start))*(total-done)/done).Round(time.Second))
	}
	if d.bar != nil {
		d.bar.Describe(status)
		_ = d.bar.Set(int(done / total * barLength)) // Training goes on whether or not the terminal does.
	} else if tenths := int(10 * done / total); tenths > d.tenths {
		d.tenths = tenths
		fmt.Fprintf(d.log, "%3.0f%% done, %s\n", 100*done/total, status)
	}
}

func (d *display) clear() {
	if d.bar != nil {
		_ = d.bar.Clear()
	}
}
