package transformer

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"slices"

	"github.com/x448/float16"
)

// A safetensors file is the length of a header, that header in JSON, and then the numbers.
type safetensors struct {
	path    string
	start   int64 // of the numbers
	tensors map[string]tensor
}

type tensor struct {
	Type    string   `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

// A numberType is a way to write a number in some bytes, lowest first.
type numberType struct {
	bytes  int
	decode func([]byte) float32
}

var numberTypes = map[string]numberType{
	"F32":  {4, func(b []byte) float32 { return math.Float32frombits(binary.LittleEndian.Uint32(b)) }},
	"F16":  {2, func(b []byte) float32 { return float16.Frombits(binary.LittleEndian.Uint16(b)).Float32() }},
	"BF16": {2, func(b []byte) float32 { return math.Float32frombits(uint32(binary.LittleEndian.Uint16(b)) << 16) }},
}

func openSafetensors(path string) (*safetensors, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	s := &safetensors{path: path}
	var length int64
	if err = binary.Read(file, binary.LittleEndian, &length); err == nil {
		err = json.NewDecoder(io.LimitReader(file, length)).Decode(&s.tensors)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a safetensors file: %w", path, err)
	}
	s.start = 8 + length
	return s, nil
}

// read fills values with a tensor, which must have that shape.
func (s *safetensors) read(name string, values []float32, shape ...int) error {
	t, found := s.tensors[name]
	number, known := numberTypes[t.Type]
	switch {
	case !found:
		return fmt.Errorf("%s lacks the tensor %s", s.path, name)
	case !known:
		return fmt.Errorf("the tensor %s is of type %s: only F32, F16 and BF16 are supported", name, t.Type)
	case !slices.Equal(t.Shape, shape) || t.Offsets[1]-t.Offsets[0] != int64(len(values)*number.bytes):
		return fmt.Errorf("the tensor %s has the shape %v, and config.json calls for %v", name, t.Shape, shape)
	}
	file, err := os.Open(s.path)
	if err != nil {
		return err
	}
	defer file.Close()
	content := make([]byte, len(values)*number.bytes)
	if _, err := file.ReadAt(content, s.start+t.Offsets[0]); err != nil {
		return fmt.Errorf("%s is cut short in %s: %w", s.path, name, err)
	}
	for i := range values {
		values[i] = number.decode(content[i*number.bytes:])
	}
	return nil
}
