package xla

import (
	"sync/atomic"

	"github.com/gomlx/gomlx/pkg/core/shapes"
)

// Traffic counts what has passed between the host and a device. The host waits for each upload, run and download.
type Traffic struct {
	Uploads   int64 `json:"uploads"`
	BytesUp   int64 `json:"bytes_up"`
	Runs      int64 `json:"runs"`
	Downloads int64 `json:"downloads"`
	BytesDown int64 `json:"bytes_down"`
}

type counters struct{ uploads, bytesUp, runs, downloads, bytesDown atomic.Int64 }

func (c *counters) upload(shape shapes.Shape) {
	c.uploads.Add(1)
	c.bytesUp.Add(int64(shape.Memory()))
}

func (c *counters) download(shape shapes.Shape) {
	c.downloads.Add(1)
	c.bytesDown.Add(int64(shape.Memory()))
}

// Traffic gives the counts since the last call, and starts them anew.
func (d *Device) Traffic() Traffic {
	c := &d.traffic
	return Traffic{c.uploads.Swap(0), c.bytesUp.Swap(0), c.runs.Swap(0), c.downloads.Swap(0), c.bytesDown.Swap(0)}
}
