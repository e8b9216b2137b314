package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/cenkalti/backoff/v5"
)

var (
	patience   = 30 * time.Second // how long a server may send nothing; a slow download takes its time
	firstPause = time.Second      // before the second try
)

const (
	mostTries   = 5
	longestWait = 10 * time.Minute // no try begins later than this after the first
)

// Save copies from to the file at path, provided that its SHA-256 is sum. source names from in errors.
func Save(path string, from io.Reader, sum, source string) error {
	return Write(path, func(w io.Writer) error {
		hash := sha256.New()
		if _, err := io.Copy(io.MultiWriter(w, hash), from); err != nil {
			return fmt.Errorf("copying %s: %w", source, err)
		}
		if got := hex.EncodeToString(hash.Sum(nil)); got != sum {
			return fmt.Errorf("%s has the wrong checksum: SHA-256 %s, expected %s", source, got, sum)
		}
		return nil
	})
}

// Download is Save for the file at url. It tries again, after longer and longer pauses, if the server is busy or failing,
// falls silent, or cuts the connection. A server that cannot be reached at all is an error at once.
func Download(ctx context.Context, path, url, sum string) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval = firstPause
	pauses.Multiplier = 2
	attempt := func() (struct{}, error) { return struct{}{}, downloadOnce(ctx, path, url, sum) }
	_, err := backoff.Retry(ctx, attempt, backoff.WithBackOff(pauses), backoff.WithMaxTries(mostTries), backoff.WithMaxElapsedTime(longestWait))
	return err
}

// downloadOnce marks the errors that another try would not cure as permanent.
func downloadOnce(ctx context.Context, path, url, sum string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server has sent nothing for %s", patience)) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return backoff.Permanent(err)
	}
	response, err := http.DefaultClient.Do(request)
	if failure, ok := errors.AsType[*net.OpError](err); ok && (failure.Op == "dial" || failure.Op == "proxyconnect") {
		return backoff.Permanent(err)
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return refusal(url, response)
	}
	body := &watchedBody{Reader: response.Body, silence: silence}
	err = Save(path, body, sum, url)
	if body.broken {
		return err
	}
	return backoff.Permanent(err)
}

// refusal is the error for a response that does not bring the file.
func refusal(url string, response *http.Response) error {
	err := fmt.Errorf("downloading %s: %s", url, response.Status)
	if response.StatusCode != http.StatusTooManyRequests && response.StatusCode < http.StatusInternalServerError {
		return backoff.Permanent(err)
	}
	if seconds, unset := strconv.Atoi(response.Header.Get("Retry-After")); unset == nil {
		return fmt.Errorf("%w (%w)", err, backoff.RetryAfter(seconds))
	}
	return err
}

// A watchedBody restarts its timer whenever it is read, and remembers whether the connection broke.
type watchedBody struct {
	io.Reader
	silence *time.Timer
	broken  bool
}

func (b *watchedBody) Read(content []byte) (int, error) {
	count, err := b.Reader.Read(content)
	b.silence.Reset(patience)
	b.broken = err != nil && !errors.Is(err, io.EOF)
	return count, err
}
