// Command bench times Trellis beside its Python peers: on the same cores, in one run, taking turns.
// Run it from the top of a clone with "make bench", and run nothing else meanwhile.
// It prints the medians, and writes every round's figures to a record, and a page with charts.
// A run of some parts leaves the record's other parts as they are.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/view"
)

// A bench is one run of the benchmark.
type bench struct {
	record

	trellis, baseline, python string
	recordPath, scratch       string
	rounds, epochs, every     int
	avx2                      bool
}

// A part measures something into the record, and draws it from there.
type part struct {
	name    string
	measure func(*bench, context.Context) error
	draw    func(*record) view.Section
}

var parts = []part{
	{"tagger", (*bench).tagger, func(r *record) view.Section { return r.Tagger.section() }},
	{"linear", (*bench).linear, func(r *record) view.Section { return r.Linear.section() }},
	{"dependency", (*bench).dependency, func(r *record) view.Section { return r.Dependency.section() }},
	{"constituency", (*bench).constituency, func(r *record) view.Section { return r.Constituency.section() }},
	{"transformer", (*bench).transformer, func(r *record) view.Section { return r.Transformer.section() }},
	{"steps", (*bench).steps, (*record).drawSteps},
	{"structures", (*bench).structures, (*record).drawStructures},
	{"growth", (*bench).growth, (*record).drawGrowth},
	{"cell", (*bench).cell, (*record).drawCell},
	{"scale", (*bench).scale, (*record).drawScale},
}

const allParts = "tagger,linear,dependency,constituency,transformer,steps,structures,growth,cell,scale"

func main() {
	b := new(bench)
	flag.StringVar(&b.trellis, "trellis", filepath.Join("bin", "trellis"), "the program to time")
	flag.StringVar(&b.baseline, "baseline", "", "another trellis program, which runs the same commands")
	flag.StringVar(&b.python, "python", "", "a Python that has the peers (default: install them, some 5 GB, in the cache folder)")
	flag.IntVar(&b.rounds, "rounds", 3, "how many times to run each side")
	flag.IntVar(&b.epochs, "epochs", 0, "the epochs of every side (default: each part's own)")
	flag.IntVar(&b.every, "every", 1, "use only every nth of a part's sentences, to try the benchmark out")
	flag.BoolVar(&b.avx2, "avx2", false, "hold all sides to AVX2")
	flag.StringVar(&b.recordPath, "record", filepath.Join("out", "bench", "bench.json"), "the file that the figures are merged into")
	only := flag.String("only", allParts, "the parts to run")
	out := flag.String("out", filepath.Join("out", "bench"), "the folder for the page")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if flag.Arg(0) == meterCommand && flag.NArg() > 1 {
		err = meter(ctx, flag.Args()[1:])
	} else {
		err = b.run(ctx, strings.Split(*only, ","), *out)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run goes on after a part that fails, and reports all failures at the end.
func (b *bench) run(ctx context.Context, only []string, out string) (err error) {
	if b.rounds < 1 || b.every < 1 || b.epochs < 0 {
		return errors.New("-rounds, -every and -epochs must be at least 1")
	}
	for _, name := range only {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("there is no part %q: the parts are %s", name, allParts)
		}
	}
	if b.record, err = readRecord(b.recordPath); err != nil {
		return err
	}
	if b.python == "" {
		if b.python, err = installPeers(ctx); err != nil {
			return err
		}
	}
	now, err := b.prepare(ctx)
	if err != nil {
		return err
	}
	if b.scratch, err = os.MkdirTemp("", "trellis-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	var failures []error
	for _, p := range parts {
		if slices.Contains(only, p.name) && ctx.Err() == nil {
			if err := b.runPart(ctx, p, now); err != nil {
				fmt.Fprintf(os.Stderr, "%s failed: %v\n", p.name, err)
				failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
			}
		}
	}
	return errors.Join(append(failures, b.writePage(ctx, out))...)
}

func (b *bench) runPart(ctx context.Context, p part, now conditions) error {
	start := time.Now()
	delete(b.Conditions, p.name)
	err := p.measure(b, ctx)
	if err != nil && !errors.Is(err, errLessAccurate) {
		return err
	}
	b.Conditions[p.name] = now
	section := p.draw(&b.record)
	fmt.Printf("\n%s\n%s\nThat took %.0f seconds.\n", section.Title, section.Views[0], time.Since(start).Seconds())
	return errors.Join(err, b.save())
}

func (b *bench) writePage(ctx context.Context, out string) error {
	page := view.Page{Title: "Trellis beside its peers", Intro: "Medians of rounds taken in turn."}
	for _, p := range parts {
		if c, finished := b.Conditions[p.name]; finished {
			section := p.draw(&b.record)
			section.Title += fmt.Sprintf(" (%s, %s)", c.Hardware, c.Kernels)
			page.Sections = append(page.Sections, section)
		}
	}
	return output.Page.Write(filepath.Join(out, "index.html"), func(w io.Writer) error { return page.WriteHTML(ctx, w) })
}

func median[T any](rounds []T, figure func(T) float64) float64 {
	var figures []float64
	for _, round := range rounds {
		figures = append(figures, figure(round))
	}
	slices.Sort(figures)
	return (figures[(len(figures)-1)/2] + figures[len(figures)/2]) / 2
}

func itself(x float64) float64 { return x }
