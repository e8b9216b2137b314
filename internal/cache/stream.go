package cache

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

var (
	patience   = 30 * time.Second // how long a server may send nothing; a slow download takes its time
	firstPause = time.Second      // before the second try
)

const (
	mostTries   = 5                // in a row that bring no new byte
	longestWait = 10 * time.Minute // no try begins later than this after the last new byte
)

// Stream reads the file at url as if the network were sound. If the server is busy or failing, falls silent, or cuts the
// connection, it says so on log, pauses, and asks for the rest. A server that cannot be reached at all is an error at once.
// The caller must check what it reads.
func Stream(ctx context.Context, url string, log io.Writer) io.ReadCloser {
	return &stream{ctx: ctx, url: url, log: log}
}

type stream struct {
	ctx     context.Context
	url     string
	log     io.Writer
	offset  int64 // of the next byte in the file
	reached bool  // the server has answered, so a failure to connect may pass
	ended   bool
	current *connection
}

// logging keeps apart the lines of streams that share a log.
var logging sync.Mutex

func (s *stream) Read(content []byte) (int, error) {
	if s.ended {
		return 0, io.EOF
	}
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstPause
	pauses.Multiplier = 2
	notify := func(err error, pause time.Duration) {
		logging.Lock()
		defer logging.Unlock()
		fmt.Fprintf(s.log, "Downloading %s: %v; trying again in %s\n", s.url, err, pause.Round(100*time.Millisecond))
	}
	count, err := backoff.Retry(s.ctx, func() (int, error) { return s.try(content) },
		backoff.WithBackOff(pauses), backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(longestWait), backoff.WithNotify(notify))
	if err != nil {
		return count, fmt.Errorf("downloading %s: %w", s.url, err)
	}
	return count, nil
}

func (s *stream) Close() error {
	if s.current != nil {
		s.current.close()
		s.current = nil
	}
	return nil
}

// try reads once, on a new connection if there is none. It marks as permanent the errors that another try would not cure.
func (s *stream) try(content []byte) (count int, err error) {
	if s.current == nil {
		err = s.connect()
	}
	if err == nil {
		count, err = s.current.Read(content)
		s.offset += int64(count)
	}
	if err == nil {
		return count, nil
	}
	s.Close()
	s.ended = err == io.EOF //nolint:errorlint // One that is wrapped means a connection closed before its answer.
	if s.ended || count > 0 {
		return count, nil
	}
	return 0, err
}

// connect opens a connection whose next byte is the one at the offset. It gives io.EOF if the file has no such byte.
func (s *stream) connect() error {
	ctx, cancel := context.WithCancelCause(s.ctx)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server has sent nothing for %s", patience)) })
	s.current = &connection{body: http.NoBody, silence: silence, cancel: cancel}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url, nil)
	if err != nil {
		return backoff.Permanent(err)
	}
	if s.offset > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", s.offset))
	}
	response, err := http.DefaultClient.Do(request) //nolint:bodyclose // The connection closes it.
	if err != nil {
		err = errors.Unwrap(err) // The outer error only repeats the address.
		if !s.reached && unreachable(err) {
			return backoff.Permanent(err)
		}
		return fmt.Errorf("no answer: %w", err)
	}
	s.reached = true
	s.current.body = response.Body
	switch response.StatusCode {
	case http.StatusPartialContent:
		return nil
	case http.StatusOK: // This server sends the whole file, whatever it is asked.
		_, err := io.CopyN(io.Discard, s.current, s.offset)
		return err
	case http.StatusRequestedRangeNotSatisfiable:
		return io.EOF
	default:
		return refusal(response)
	}
}

func unreachable(err error) bool {
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return true
	}
	failure, ok := errors.AsType[*net.OpError](err)
	return ok && (failure.Op == "dial" || failure.Op == "proxyconnect")
}

// refusal is the error for a response that does not bring the file.
func refusal(response *http.Response) error {
	err := errors.New(response.Status)
	status := response.StatusCode
	if status != http.StatusTooManyRequests && status != http.StatusRequestTimeout && status < http.StatusInternalServerError {
		return backoff.Permanent(err)
	}
	// Retry-After is a number of seconds or a date.
	after := response.Header.Get("Retry-After")
	if seconds, other := strconv.Atoi(after); other == nil && seconds > 0 {
		return fmt.Errorf("%w (%w)", err, backoff.RetryAfter(seconds))
	}
	if date, other := http.ParseTime(after); other == nil && time.Until(date) > 0 {
		return fmt.Errorf("%w (%w)", err, backoff.RetryAfter(int(time.Until(date).Seconds())+1))
	}
	return err
}

// A connection is the body of one response. A read that waits too long for the server ends it.
type connection struct {
	body    io.ReadCloser
	silence *time.Timer
	cancel  context.CancelCauseFunc
}

func (c *connection) Read(content []byte) (int, error) {
	c.silence.Reset(patience)
	defer c.silence.Stop()
	count, err := c.body.Read(content)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the connection was cut")
	}
	return count, err
}

func (c *connection) close() {
	c.silence.Stop()
	c.cancel(nil)
	c.body.Close()
}
