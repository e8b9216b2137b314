// Command structures times exact inference, and prints one JSON array.
//
// By default it runs the cases that the Python libraries run: batches of 32 sentences of 25 and
// 60 words, on all cores, as median microseconds a sentence. With -growth it times one sentence
// of every structure at a length and at ten times that, and gives the exponent between them.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"time"
)

const batch = 32

type figure struct {
	Structure    string  `json:"structure"`
	Length       int     `json:"length"`
	Query        string  `json:"query"`
	Microseconds float64 `json:"microseconds"`
}

type growth struct {
	figure
	LongLength       int     `json:"long_length"`
	LongMicroseconds float64 `json:"long_microseconds"`
	Exponent         float64 `json:"exponent"`
	Order            int     `json:"order"`
}

func main() {
	seconds := flag.Float64("seconds", 0.5, "time to spend on each figure")
	growing := flag.Bool("growth", false, "time each structure at a length and at ten times that")
	flag.Parse()
	if flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	run := compare
	if *growing {
		run = grow
	}
	if err := run(os.Stdout, *seconds); err != nil {
		fmt.Fprintln(os.Stderr, "structures:", err)
		os.Exit(1)
	}
}

func compare(w io.Writer, seconds float64) error {
	var figures []figure
	for _, length := range []int{25, 60} {
		for _, b := range benchmarks {
			if !b.peers {
				continue
			}
			pair, err := b.measure(length, batch, seconds)
			if err != nil {
				return err
			}
			figures = append(figures, pair...)
		}
	}
	return json.NewEncoder(w).Encode(figures)
}

func grow(w io.Writer, seconds float64) error {
	var rows []growth
	for _, b := range benchmarks {
		short, err := b.measure(b.short, 1, seconds)
		if err != nil {
			return err
		}
		long, err := b.measure(10*b.short, 1, seconds)
		if err != nil {
			return err
		}
		for i, order := range []int{b.marginalsOrder, b.bestOrder} {
			exponent := math.Log10(long[i].Microseconds / short[i].Microseconds)
			rows = append(rows, growth{short[i], long[i].Length, long[i].Microseconds, math.Round(100*exponent) / 100, order})
		}
	}
	return json.NewEncoder(w).Encode(rows)
}

// measure times the marginals, then the best structure.
func (b benchmark) measure(length, sentences int, seconds float64) ([]figure, error) {
	marginals, best, err := b.queries(length, sentences)
	if err != nil {
		return nil, err
	}
	figures := []figure{{b.name, length, "marginals", 0}, {b.name, length, "best", 0}}
	for i, query := range []func() error{marginals, best} {
		elapsed, err := median(query, seconds)
		if err != nil {
			return nil, fmt.Errorf("%s at %d words: %w", b.name, length, err)
		}
		figures[i].Microseconds = math.Round(float64(elapsed)/float64(sentences)) / 1000
	}
	return figures, nil
}

// median runs a query at least three times, and leaves out the first, which warms the caches.
func median(query func() error, seconds float64) (time.Duration, error) {
	var times []time.Duration
	for begun := time.Now(); len(times) < 3 || time.Since(begun).Seconds() < seconds; {
		start := time.Now()
		if err := query(); err != nil {
			return 0, err
		}
		times = append(times, time.Since(start))
	}
	times = times[1:]
	slices.Sort(times)
	return (times[(len(times)-1)/2] + times[len(times)/2]) / 2, nil
}
