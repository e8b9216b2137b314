package echarts

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func serve(t *testing.T, newEngine func() (Engine, error)) Engine {
	requests, requestsEnd := io.Pipe()
	replies, repliesEnd := io.Pipe()
	go func() { repliesEnd.CloseWithError(Serve(requests, repliesEnd, newEngine)) }()
	t.Cleanup(func() { requestsEnd.Close() })
	return remote(requestsEnd, replies)
}

func TestARemoteEngineGoesOnAfterAChartThatFails(t *testing.T) {
	draw := serve(t, func() (Engine, error) {
		return func(option string, width, height int) (string, error) {
			if option == "bad" {
				return "", errors.New("no such series")
			}
			return fmt.Sprint(option, width, height), nil
		}, nil
	})
	if _, err := draw("bad", 1, 2); err == nil || err.Error() != "no such series" {
		t.Errorf("got the error %v", err)
	}
	if svg, err := draw("<线>", 3, 4); svg != "<线>3 4" || err != nil {
		t.Errorf("got %q and %v", svg, err)
	}
}

func TestARemoteEngineSaysWhyItDidNotStart(t *testing.T) {
	draw := serve(t, func() (Engine, error) { return nil, errors.New("no library") })
	if _, err := draw("{}", 1, 2); err == nil || err.Error() != "no library" {
		t.Errorf("got the error %v", err)
	}
}
