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

// client gives up on a server that does not answer, but lets a slow download take its time.
var client = func() *http.Client {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = 30 * time.Second
	return &http.Client{Transport: transport}
}()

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
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("downloading %s: %s", url, response.Status)
	}
	return Save(path, response.Body, sum, url)
}
