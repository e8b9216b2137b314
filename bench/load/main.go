// Load measures a served model: requests a second, and the median and 99th percentile of their times, at 1 and 64 clients.
// Each client sends one sentence of a corpus's test set, waits for the answer, and sends the next.
// The server is started here, on loopback, so it shares the processor with its clients.
//
//	go run ./bench/load -data conll2000 DIR
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/lib/predict"
	"github.com/trellis/trellis/lib/serve"
	"github.com/trellis/trellis/lib/store"
)

func main() {
	name := flag.String("data", "toy", "the `corpus` whose test sentences are sent")
	period := flag.Duration("time", 6*time.Second, "how long each number of clients is measured, after a warm-up of half that")
	flag.Parse()
	if err := run(flag.Arg(0), *name, *period); err != nil {
		log.Fatal(err)
	}
}

func run(dir, name string, period time.Duration) error {
	if dir == "" || period <= 0 {
		return errors.New("usage: load [-data NAME] [-time 6s] DIR")
	}
	m, err := store.Open(dir)
	if err != nil {
		return err
	}
	var bodies [][]byte
	for _, s := range data.Must(name).Test {
		body, err := json.Marshal(predict.Document{Text: strings.Join(s.Words, " ")})
		if err != nil {
			return err
		}
		bodies = append(bodies, body)
	}
	if len(bodies) == 0 {
		return fmt.Errorf("%s has no test sentences", name)
	}
	server, err := serve.Start(m, serve.Options{Address: "127.0.0.1:0"})
	if err != nil {
		return err
	}
	defer server.Close()
	fmt.Printf("%s, on sentences of %s\n\n| Clients | Requests a second | Median, ms | 99th percentile, ms |\n|---|---|---|---|\n", m.Run.Name, name)
	for _, clients := range []int{1, 64} {
		if _, err := load(server.URL, bodies, clients, period/2); err != nil { // Programs are compiled as their shapes are met.
			return err
		}
		start := time.Now()
		times, err := load(server.URL, bodies, clients, period)
		if err != nil {
			return err
		}
		rate := float64(len(times)) / time.Since(start).Seconds()
		percentile := func(p int) float64 { return 1000 * times[len(times)*p/100].Seconds() }
		fmt.Printf("| %d | %.0f | %.1f | %.1f |\n", clients, rate, percentile(50), percentile(99))
	}
	return nil
}

// load gives the time of every request, in rising order. Each client sends at least one.
func load(url string, bodies [][]byte, clients int, period time.Duration) ([]time.Duration, error) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: clients}}
	defer client.CloseIdleConnections()
	end := time.Now().Add(period)
	times := make([][]time.Duration, clients)
	var group errgroup.Group
	for c := range clients {
		group.Go(func() error {
			for i := c; i == c || time.Now().Before(end); i += clients {
				start := time.Now()
				if err := post(client, url+"/predict", bodies[i%len(bodies)]); err != nil {
					return err
				}
				times[c] = append(times[c], time.Since(start))
			}
			return nil
		})
	}
	err := group.Wait()
	return slices.Sorted(slices.Values(slices.Concat(times...))), err
}

func post(client *http.Client, url string, body []byte) error {
	response, err := client.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return err
}
