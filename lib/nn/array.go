package nn

import (
	"runtime"
	"slices"

	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// An array is weights, or their moments. It starts on the host, and goes to the device when a graph first needs it.
// On a CPU with kernels the two then share its memory, so that the host can update it in place.
type array struct {
	dims     []int
	host     []float32 // nil if only the device has it
	value    xla.Array
	uploaded bool
}

func (a *array) upload(device *xla.Device) (err error) {
	if a.uploaded {
		return nil
	}
	if a.value, err = xla.Upload(device, a.host, a.dims...); err != nil {
		return err
	}
	a.uploaded = true
	a.host = nil
	if device.Kernels() != "none" {
		a.host, err = a.value.Shared()
	}
	return err
}

// Values copies the numbers to the host, in row-major order.
func (a *array) Values() ([]float32, error) {
	if a.host != nil {
		defer runtime.KeepAlive(a) // The device frees the memory that host shares once nothing refers to value.
		return slices.Clone(a.host), nil
	}
	return a.value.Floats()
}

// restore gives it the numbers of the saved array of that name.
func (a *array) restore(saved []train.Array, name string) error {
	values, err := find(saved, name, a.dims)
	if err != nil || a.host != nil {
		copy(a.host, values)
		return err
	}
	device, err := xla.Open()
	if err != nil {
		return err
	}
	xla.Free(a.value)
	a.value, err = xla.Upload(device, values, a.dims...)
	return err
}
