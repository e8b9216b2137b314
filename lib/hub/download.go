package hub

import (
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A remote file is what the hub says of one.
type remote struct {
	name, commit string
	hash         string // the SHA-256 of a large file, or Git's SHA-1 of a small one
	size         int64
}

var hashPattern = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)

func (m *Model) describe(ctx context.Context, name string) (file remote, err error) {
	err = m.retry(ctx, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		response, err := m.request(ctx, http.MethodHead, name, 0)
		if err != nil {
			return err
		}
		response.Body.Close()
		header := response.Header
		tag := strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/")
		file = remote{name: name, commit: header.Get("X-Repo-Commit"), hash: strings.Trim(tag, `"`)}
		file.size, err = strconv.ParseInt(cmp.Or(header.Get("X-Linked-Size"), header.Get("Content-Length")), 10, 64)
		if err != nil || !hashPattern.MatchString(file.hash) {
			return errors.New("the server gives no size or no hash: is HF_ENDPOINT a hub?")
		}
		return nil
	})
	return file, err
}

// download makes the blob, unless it is there. It goes on from what an earlier attempt, or an earlier process, left.
func (m *Model) download(ctx context.Context, file remote, blob string) error {
	if _, err := os.Stat(blob); err == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(blob), 0o755); err != nil {
		return err
	}
	partial, err := os.OpenFile(blob+".incomplete", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer partial.Close()
	fmt.Fprintf(m.log, "Downloading %s of %s (%.1f MB)\n", file.name, m.Name, float64(file.size)/1e6)
	if err := m.retry(ctx, func(ctx context.Context) error { return m.complete(ctx, file, partial) }); err != nil {
		return err
	}
	if err := file.verify(partial); err != nil {
		return cmp.Or(os.Remove(partial.Name()), err)
	}
	return os.Rename(partial.Name(), blob)
}

// complete appends the bytes that partial lacks.
func (m *Model) complete(ctx context.Context, file remote, partial *os.File) error {
	done, err := partial.Seek(0, io.SeekEnd)
	if err != nil || done >= file.size {
		return err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server has sent nothing for %s", patience)) })
	defer silence.Stop()
	response, err := m.request(ctx, http.MethodGet, file.name, done)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusPartialContent {
		done = 0
		if err := partial.Truncate(0); err != nil {
			return err
		}
	}
	const chunk = 1 << 18
	const reportEvery = 50_000_000
	for done < file.size {
		n, err := io.CopyN(partial, response.Body, min(chunk, file.size-done))
		if _, ofDisk := errors.AsType[*os.PathError](err); ofDisk {
			return err
		}
		if err != nil {
			return transient{error: fmt.Errorf("the download was cut: %w", err)}
		}
		silence.Reset(patience)
		if (done+n)/reportEvery > done/reportEvery {
			fmt.Fprintf(m.log, "  %d%%\n", 100*(done+n)/file.size)
		}
		done += n
	}
	return nil
}

func (file remote) verify(content *os.File) error {
	hash := sha256.New()
	if len(file.hash) == 2*sha1.Size {
		hash = sha1.New()
		fmt.Fprintf(hash, "blob %d\x00", file.size)
	}
	if _, err := content.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if _, err := io.Copy(hash, content); err != nil {
		return err
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != file.hash {
		return fmt.Errorf("the download has the hash %s, where the hub gives %s: try again", got, file.hash)
	}
	return nil
}
