package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	attempts     = 5
	longestPause = 5 * time.Minute
	patience     = time.Minute // how long a server may send nothing
)

// firstPause doubles with each attempt.
var firstPause = time.Second

// A transient error may be gone at the next attempt.
type transient struct {
	error
	retryAfter time.Duration
}

// retry calls try until it succeeds, fails for good, or has had all its attempts.
func (m *Model) retry(ctx context.Context, try func(context.Context) error) error {
	for attempt := 1; ; attempt++ {
		err := try(ctx)
		failure, again := errors.AsType[transient](err)
		if !again || attempt == attempts || ctx.Err() != nil {
			return err
		}
		pause := min(max(firstPause<<(attempt-1), failure.retryAfter), longestPause)
		fmt.Fprintf(m.log, "%v; trying again in %s\n", err, pause)
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// The hub sends large files from other hosts. Those never get the token, and the hub's own answer describes the file.
var client = http.Client{CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
	switch {
	case len(earlier) >= 10:
		return errors.New("too many redirects")
	case next.URL.Host == earlier[0].URL.Host && next.URL.Scheme == earlier[0].URL.Scheme:
		return nil
	case next.Method == http.MethodHead && next.Response.Header.Get("X-Linked-Etag") != "":
		return http.ErrUseLastResponse
	}
	next.Header.Del("Authorization")
	return nil
}}

// request asks for a file, from that byte on.
func (m *Model) request(ctx context.Context, method, file string, from int64) (*http.Response, error) {
	endpoint := strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/")
	request, err := http.NewRequestWithContext(ctx, method, fmt.Sprintf("%s/%s/resolve/%s/%s", endpoint, m.Name, m.Revision, file), nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept-Encoding", "identity")
	if secret := token(); secret != "" {
		request.Header.Set("Authorization", "Bearer "+secret)
	}
	if from > 0 {
		request.Header.Set("Range", fmt.Sprintf("bytes=%d-", from))
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, transient{error: err}
	}
	status := response.StatusCode
	if status < http.StatusBadRequest {
		return response, nil
	}
	response.Body.Close()
	err = fmt.Errorf("the hub answers %s", response.Status)
	switch {
	case status == http.StatusNotFound:
		return nil, fs.ErrNotExist
	case status == http.StatusUnauthorized || status == http.StatusForbidden:
		return nil, fmt.Errorf("%w: check the name, and set HF_TOKEN if the model is private or gated", err)
	case status == http.StatusTooManyRequests || status >= http.StatusInternalServerError:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // Without it, the usual pause holds.
		return nil, transient{err, time.Duration(seconds) * time.Second}
	}
	return nil, err
}
