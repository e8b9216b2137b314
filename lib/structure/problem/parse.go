package problem

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
)

// field is one member of a JSON object.
type field struct {
	name   string
	text   []byte // its value
	offset int    // where the value starts in the file
}

// object is a JSON object that knows where in its file each field is.
type object struct {
	file   string
	source []byte
	offset int
	fields []field
}

func (o *object) errorf(offset int, format string, args ...any) error {
	line := 1 + bytes.Count(o.source[:min(offset, len(o.source))], []byte("\n"))
	return fmt.Errorf("%s:%d: %s", o.file, line, fmt.Sprintf(format, args...))
}

// parse reads a file that holds one JSON object.
func parse(file string, source []byte) (*object, error) {
	o := &object{file: file, source: source}
	decoder := json.NewDecoder(bytes.NewReader(source))
	var text json.RawMessage
	var syntax *json.SyntaxError
	switch err := decoder.Decode(&text); {
	case errors.Is(err, io.EOF):
		return nil, o.errorf(0, "the file is empty; want a JSON object")
	case errors.As(err, &syntax):
		at, hint := max(int(syntax.Offset)-1, 0), ""
		if bytes.HasPrefix(bytes.ToLower(source[at:]), []byte("inf")) || bytes.HasPrefix(source[at:], []byte("NaN")) {
			hint = "; scores are finite numbers, or null to forbid"
		}
		return nil, o.errorf(at, "not JSON: %v%s", err, hint)
	case err != nil:
		return nil, o.errorf(len(bytes.TrimRight(source, space)), "the JSON stops before its end")
	}
	end := int(decoder.InputOffset())
	if rest := bytes.TrimLeft(source[end:], space); len(rest) > 0 {
		return nil, o.errorf(len(source)-len(rest), "more text follows the first JSON value; want one problem a file")
	}
	return o.enter(field{"the file", text, end - len(text)})
}

const space = " \t\r\n"

// enter splits a value into its fields. Unlike json.Unmarshal it minds case and repeats.
func (o *object) enter(value field) (*object, error) {
	inner := &object{file: o.file, source: o.source, offset: value.offset}
	decoder := json.NewDecoder(bytes.NewReader(value.text))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return nil, o.errorf(value.offset, "%s must hold a JSON object", value.name)
	}
	for decoder.More() {
		token, err := decoder.Token()
		var text json.RawMessage
		if err := errors.Join(err, decoder.Decode(&text)); err != nil {
			return nil, o.errorf(value.offset, "%v", err)
		}
		f := field{fmt.Sprint(token), text, value.offset + int(decoder.InputOffset()) - len(text)}
		if _, repeated := inner.find(f.name); repeated {
			return nil, o.errorf(f.offset, "field %q is given twice", f.name)
		}
		inner.fields = append(inner.fields, f)
	}
	return inner, nil
}

func (o *object) find(name string) (field, bool) {
	i := slices.IndexFunc(o.fields, func(f field) bool { return f.name == name })
	if i < 0 {
		return field{name: name, offset: o.offset}, false
	}
	return o.fields[i], true
}

// scanner reads nested lists of numbers from a field, whose text is known to be valid JSON.
type scanner struct {
	*object
	field field
	at    int
	index []int // of the value being read
	rank  int   // 0 until the first number
	array Array
}

const maxRank = 4

// array reads a field of nested lists, with -Inf for null.
func (o *object) array(f field) (Array, error) {
	if f.text[0] != '[' {
		return Array{}, o.errorf(f.offset, "%s must be a list", f.name)
	}
	s := scanner{object: o, field: f}
	err := s.value()
	return s.array, err
}

func (s *scanner) fail(at int, format string, args ...any) error {
	return s.errorf(s.field.offset+at, "%s%s %s", s.field.name, subscripts(s.index), fmt.Sprintf(format, args...))
}

func (s *scanner) value() error {
	start, depth := s.at, len(s.index)
	if s.field.text[start] == '[' {
		if depth == maxRank || s.rank > 0 && depth >= s.rank {
			return s.fail(start, "is a list; want a number or null")
		}
		return s.list()
	}
	if s.rank == 0 {
		s.rank = len(s.array.Shape)
	}
	s.at += bytes.IndexAny(s.field.text[start:], ",]"+space)
	word := string(s.field.text[start:s.at])
	value, err := strconv.ParseFloat(word, 64)
	switch {
	case depth != s.rank:
		return s.fail(start, "is %.20s; want a list", word)
	case word == "null":
		value = math.Inf(-1)
	case errors.Is(err, strconv.ErrSyntax):
		return s.fail(start, "is %.20s; want a number or null", word)
	case math.Abs(value) > 1e290:
		return s.fail(start, "is %.20s, which is too large; null forbids a part", word)
	}
	s.array.Values = append(s.array.Values, value)
	return nil
}

func (s *scanner) list() error {
	const unknown = -1
	start, depth, length := s.at, len(s.index), 0
	if depth == len(s.array.Shape) {
		s.array.Shape = append(s.array.Shape, unknown)
	}
	for s.at++; s.next() != ']'; length++ {
		s.index = append(s.index[:depth], length)
		if err := s.value(); err != nil {
			return err
		}
	}
	s.at, s.index = s.at+1, s.index[:depth]
	switch want := s.array.Shape[depth]; {
	case want == unknown:
		s.array.Shape[depth] = length
	case want != length:
		return s.fail(start, "has length %d, but %s%s has length %d", length, s.field.name, subscripts(make([]int, depth)), want)
	}
	return nil
}

// next skips to the next value or closing bracket, and returns its first byte.
func (s *scanner) next() byte {
	for c := s.field.text[s.at]; c == ',' || c <= ' '; c = s.field.text[s.at] {
		s.at++
	}
	return s.field.text[s.at]
}
