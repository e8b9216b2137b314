package cache

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"time"
)

// patience is how long a server may send nothing. A slow download takes its time.
var patience = 30 * time.Second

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

// Download is Save for the file at url.
func Download(ctx context.Context, path, url, sum string) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(patience, func() { cancel(fmt.Errorf("the server has sent nothing for %s", patience)) })
	defer silence.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("downloading %s: %s", url, response.Status)
	}
	return Save(path, io.TeeReader(response.Body, postponer{silence}), sum, url)
}

// A postponer restarts its timer whenever it is written to.
type postponer struct{ *time.Timer }

func (p postponer) Write(content []byte) (int, error) {
	p.Reset(patience)
	return len(content), nil
}
