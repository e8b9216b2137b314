// Package serve answers for a model over HTTP, with the JSON of [predict.Document], and with a page for people.
// Concurrent requests go through the model together.
package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/task"
)

// The defaults of [Options].
const (
	DefaultAddress  = "127.0.0.1:8000"
	DefaultMaxBytes = 1 << 20
	DefaultTimeout  = 30 * time.Second
)

// maxRequests is how many requests may be under way. With MaxBytes it bounds the server's memory.
const maxRequests = 256

// Options say where a server listens, and what it takes. A zero field has its default.
type Options struct {
	Address  string        // host:port; without a host it is on loopback, and the port 0 is any that is free
	MaxBytes int64         // of a request's body
	Timeout  time.Duration // for a request to arrive, and again for its answer
}

// A Server answers for one model until it is closed.
type Server struct {
	URL      string // such as http://127.0.0.1:8000
	Loopback bool   // only this machine can reach it

	model   *model.Model
	options Options
	batcher batcher
	slots   chan struct{} // one for each request under way
	http    *http.Server
	stop    context.CancelFunc
	failed  chan error
}

// Start listens, and answers in the background.
func Start(m *model.Model, options Options) (*Server, error) {
	if m.Run.Task == task.Ranking {
		return nil, task.ErrNoAnnotation
	}
	if options.MaxBytes < 0 || options.Timeout < 0 {
		return nil, errors.New("the limits on size and time cannot be negative")
	}
	options.MaxBytes = cmp.Or(options.MaxBytes, DefaultMaxBytes)
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	host, port, err := net.SplitHostPort(cmp.Or(options.Address, DefaultAddress))
	if err != nil {
		return nil, fmt.Errorf("the address must be host:port, as in %s: %w", DefaultAddress, err)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, err
	}
	s := &Server{
		URL:      "http://" + listener.Addr().String(),
		Loopback: isLoopback(listener.Addr().String()),
		model:    m,
		options:  options,
		slots:    make(chan struct{}, maxRequests),
		failed:   make(chan error, 1),
	}
	s.batcher = batcher{
		explain: func(sentences []corpus.Sentence) ([]result.Analysis, error) { return m.Explain(sentences, 1) },
		jobs:    make(chan job),
	}
	routes := http.NewServeMux()
	routes.HandleFunc("POST /predict", s.predict)
	routes.HandleFunc("GET /model", s.describe)
	routes.HandleFunc("GET /{$}", s.page)
	s.http = &http.Server{
		Handler:        s.guard(routes),
		ReadTimeout:    options.Timeout,
		WriteTimeout:   3 * options.Timeout, // to arrive, to be answered, and to be sent
		IdleTimeout:    time.Minute,
		MaxHeaderBytes: 64 << 10,
	}
	ctx, stop := context.WithCancel(context.Background())
	s.stop = stop
	go s.batcher.run(ctx)
	go func() { s.failed <- s.http.Serve(listener) }()
	return s, nil
}

// Wait returns when ctx ends or the server fails, and closes the server.
func (s *Server) Wait(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return s.Close()
	case err := <-s.failed:
		if errors.Is(err, http.ErrServerClosed) {
			return nil
		}
		return errors.Join(err, s.Close())
	}
}

// Close stops listening, and lets the requests under way finish within their time.
func (s *Server) Close() error {
	defer s.stop()
	ctx, cancel := context.WithTimeout(context.Background(), s.options.Timeout)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		return s.http.Close()
	}
	return nil
}

// guard limits the number of requests. On loopback it also refuses those addressed to another host,
// which a web page can send through a name of its own that leads to this machine.
func (s *Server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.Loopback && !isLoopback(r.Host) {
			refuse(w, http.StatusForbidden, fmt.Errorf("this server is on loopback: address it as localhost, not as %q", r.Host))
			return
		}
		select {
		case s.slots <- struct{}{}:
			defer func() { <-s.slots }()
			next.ServeHTTP(w, r)
		default:
			w.Header().Set("Retry-After", "1")
			refuse(w, http.StatusServiceUnavailable, fmt.Errorf("%d requests are under way, which is the limit", maxRequests))
		}
	})
}

func isLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
