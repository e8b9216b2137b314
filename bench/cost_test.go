package main

import (
	"bytes"
	"os"
	"runtime"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == meterCommand {
		main()
		return
	}
	m.Run()
}

func TestACommandIsNotChargedTheBenchmarksMemory(t *testing.T) {
	const ballastMegabytes = 300
	ballast := bytes.Repeat([]byte{1}, ballastMegabytes*1e6)
	var output strings.Builder
	c, err := spend(t.Context(), &output, "echo", "said")
	if err != nil {
		t.Fatal(err)
	}
	runtime.KeepAlive(ballast)
	if output.String() != "said\n" || c.Seconds <= 0 || c.Megabytes <= 0 || c.Megabytes >= ballastMegabytes {
		t.Errorf("echo printed %q, and cost %+v", output.String(), c)
	}
}

func TestAFailedCommandGivesItsMessage(t *testing.T) {
	_, err := spend(t.Context(), nil, "sh", "-c", "echo no room | tr a-z A-Z >&2; exit 3")
	if err == nil || !strings.Contains(err.Error(), "NO ROOM") {
		t.Errorf("got %v", err)
	}
}
