// Command bench times Trellis beside its Python peers: on the same cores, in one run, taking turns.
// Run it from the top of a clone with "make bench", and run nothing else meanwhile.
// It prints the medians, and writes them with every round's figures to bench.json, and as a page to index.html.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/trellis/trellis/internal/cache"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/internal/output"
	"github.com/trellis/trellis/lib/view"
)

// A bench is one run of the benchmark. Its exported fields are its record.
type bench struct {
	FormatVersion int      `json:"format_version"`
	Hardware      string   `json:"hardware"`
	Commit        string   `json:"commit"`
	Peers         []string `json:"peers"`
	Rounds        int      `json:"rounds"`

	Tagger       *training `json:"tagger,omitzero"`
	Linear       *training `json:"linear,omitzero"`
	Dependency   *parsing  `json:"dependency,omitzero"`
	Constituency *parsing  `json:"constituency,omitzero"`
	Steps        []step    `json:"steps,omitzero"`
	Scale        []load    `json:"scale,omitzero"`
	Structures   []contest `json:"structures,omitzero"`
	Growth       []growth  `json:"growth,omitzero"`

	trellis, python, scratch string
	epochs                   int
}

// A part measures something, and draws it.
type part struct {
	name    string
	measure func(*bench, context.Context) (view.Section, error)
}

var parts = []part{
	{"tagger", (*bench).tagger}, {"linear", (*bench).linear}, {"dependency", (*bench).dependency}, {"constituency", (*bench).constituency},
	{"steps", (*bench).steps}, {"scale", (*bench).scale}, {"structures", (*bench).structures}, {"growth", (*bench).growth},
}

const allParts = "tagger,linear,dependency,constituency,steps,scale,structures,growth"

func main() {
	b := &bench{FormatVersion: 1, Hardware: machine.Describe(), Peers: requirements}
	flag.StringVar(&b.trellis, "trellis", filepath.Join("bin", "trellis"), "the program to time")
	flag.StringVar(&b.python, "python", "", "a Python that has the peers (default: install them, some 5 GB, in the cache folder)")
	flag.IntVar(&b.Rounds, "rounds", 3, "how many times to run each side")
	flag.IntVar(&b.epochs, "epochs", 4, "the parsers' epochs")
	only := flag.String("only", allParts, "the parts to run")
	out := flag.String("out", filepath.Join("out", "bench"), "the folder for the results")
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

func (b *bench) run(ctx context.Context, only []string, out string) (err error) {
	if b.Rounds < 1 || b.epochs < 2 {
		return errors.New("-rounds must be at least 1, and -epochs at least 2")
	}
	for _, name := range only {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.name == name }) {
			return fmt.Errorf("there is no part %q: the parts are %s", name, allParts)
		}
	}
	if b.python == "" {
		if b.python, err = installPeers(ctx); err != nil {
			return err
		}
	}
	if b.scratch, err = os.MkdirTemp("", "trellis-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.scratch)
	page := view.Page{Title: "Trellis beside its peers", Intro: fmt.Sprintf("%s. Medians of %d rounds, taken in turn.", b.Hardware, b.Rounds)}
	for _, p := range parts {
		if !slices.Contains(only, p.name) {
			continue
		}
		section, err := p.measure(b, ctx)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Printf("\n%s\n%s\n", section.Title, section.Views[0])
		page.Sections = append(page.Sections, section)
		record, err := json.MarshalIndent(b, "", " ")
		if err != nil {
			return err
		}
		if err := cache.WriteBytes(filepath.Join(out, "bench.json"), append(record, '\n')); err != nil {
			return err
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
