package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/trellis/trellis/lib/result"
)

// lines writes the run's notes and then a line for each epoch, with a bar under them on a terminal.
type lines struct {
	log io.Writer
	bar *progressbar.ProgressBar

	// The time left is judged from the end of the first step, which includes compiling.
	since       time.Time
	first, done float64
}

const barLength = 1000

func newLines(log io.Writer, run result.Run) *lines {
	l := &lines{log: log}
	for _, note := range run.Notes {
		fmt.Fprintln(log, " ", note)
	}
	if file, ok := log.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		l.bar = progressbar.NewOptions(barLength, progressbar.OptionSetWriter(log), progressbar.OptionSetWidth(30),
			progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	return l
}

func (l *lines) left() string {
	if l.done == l.first {
		return "starting"
	}
	left := time.Duration(float64(time.Since(l.since)) * (1 - l.done) / (l.done - l.first))
	return fmt.Sprintf("about %s left", left.Round(time.Second))
}

func (l *lines) Step(done float64) {
	if watcher, ok := l.log.(Watcher); ok {
		watcher.Watch(done)
	}
	l.done = done
	if l.since.IsZero() {
		l.since = time.Now()
		l.first = done
	}
	if l.bar != nil {
		l.bar.Describe(l.left())
		_ = l.bar.Set(int(done * barLength)) // Training goes on whether or not the terminal does.
	}
}

func (l *lines) Epoch(curve []result.Point) {
	l.clearBar()
	last := curve[len(curve)-1]
	fmt.Fprintf(l.log, "  epoch %2d  loss %.4f  dev %6.2f  %3.0f%% done, %s\n", last.Epoch, last.Loss, last.Dev, 100*l.done, l.left())
}

func (l *lines) End() { l.clearBar() }

func (l *lines) clearBar() {
	if l.bar != nil {
		_ = l.bar.Clear()
	}
}
