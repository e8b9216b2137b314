package data

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"os"
	"testing"
)

func TestCommonGloVeIsCutFromTheDownload(t *testing.T) {
	const full = "7 2\nthe 0.12345 -1\nu.s. -2.6336e-05 2\n1945 1 1\nowl 0.9996 0.5\nx 1 1\nlark 3 4\nwren 5 6\n"
	const want = "the 0.123 -1.000\nu.s. 0.000 2.000\nowl 1.000 0.500\nlark 3.000 4.000\n"
	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	fmt.Fprint(packer, full)
	check(t, packer.Close())

	isolate(t, "")
	originalFile, originalCut := fullGloVe, commonCut
	t.Cleanup(func() { fullGloVe, commonCut = originalFile, originalCut })
	fullGloVe = newHost(t).serve(fullGloVe.path, packed.String())
	commonCut = cut{unfiltered: 2, rows: 4, sum: "another"}
	_, err := Vectors(t.Context(), CommonGloVe, nil)
	wantError(t, err, "does not give", "vectors=glove")

	commonCut.sum = fmt.Sprintf("%x", sha256.Sum256([]byte(want)))
	path, err := Vectors(t.Context(), "GloVe-44k", nil)
	check(t, err)
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("got %q, %v", got, err)
	}
}
