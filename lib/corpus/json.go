package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"
)

// This file reads JSON objects one by one, whether they are on lines of their own or in an array.

// jsonReaders turn one object of each format into an item.
var jsonReaders = map[Format]func(e *exchange, object []byte) (item, error){
	HuggingFace: readHuggingFace,
	Doccano:     readDoccano,
	LabelStudio: readLabelStudio,
	Prodigy:     readProdigy,
}

var jsonStart = regexp.MustCompile(`\A\s*(\[\s*)?\{\s*"[^"]*"\s*:`)

// opensJSON reports whether a file starts as JSON objects do, and is not what predict --json writes.
func opensJSON(src *source, skip int) bool {
	start := src.start()
	if skip > 0 {
		start = strings.Join(src.sample(skip, titleLines), "\n")
	}
	return jsonStart.MatchString(start) && !analyses.MatchString(strings.TrimSpace(start))
}

// jsonFormat names the format whose keys an object has, or returns "".
func jsonFormat(object []byte) Format {
	var fields map[string]json.RawMessage
	if json.Unmarshal(object, &fields) != nil {
		return ""
	}
	has := func(key string) bool { return fields[key] != nil }
	opens := func(key, bracket string) bool { return bytes.HasPrefix(fields[key], []byte(bracket)) }
	switch {
	case opens("data", "{"), has("annotation_id"):
		return LabelStudio
	case has("text") && (opens("spans", "[") || has("_input_hash")) && !has("ner_tags"):
		return Prodigy
	case opens("tokens", "["):
		return HuggingFace
	case (has("text") || has("data")) && (opens("label", "[") || opens("labels", "[") || opens("entities", "[")):
		return Doccano
	}
	return ""
}

// openJSON takes the format, if it is not named, from the first object.
func (r *Reader) openJSON(e *exchange) error {
	objects, err := newJSONStream(r.src, r.preamble)
	if err != nil {
		return err
	}
	r.preamble = 0
	first, err := objects.next()
	if errors.Is(err, io.EOF) {
		return fmt.Errorf("%s holds no sentences", r.src.name)
	} else if err != nil {
		return err
	}
	if r.format = cmp.Or(r.format, jsonFormat(first)); r.format == "" {
		return r.src.errorAt(objects.line, errors.New("this is JSON, but its first object lacks the keys of any format: "+
			"pass --format huggingface, doccano, labelstudio or prodigy; if it is plain text, pass --format text"))
	}
	if r.format == HuggingFace {
		r.task = huggingFaceTask(first)
	}
	read := jsonReaders[r.format]
	r.syntax = &itemSyntax{exchange: e, next: func() (_ item, err error) {
		object := first
		first = nil
		if object == nil {
			if object, err = objects.next(); err != nil {
				return item{}, err
			}
		}
		next, err := read(e, object)
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
			err = fmt.Errorf("%s cannot be a JSON %s in the format %s", cmp.Or(wrong.Field, "an entry"), wrong.Value, r.format)
		}
		if err != nil {
			return item{}, objects.fault(err)
		}
		next.line = objects.line
		return next, nil
	}}
	return nil
}

// A jsonStream knows the line on which each object starts.
type jsonStream struct {
	src     *source
	text    io.Reader
	decoder *json.Decoder
	inArray bool
	line    int // of the object last given
	count   int // of the objects so far

	read   int64   // bytes handed to the decoder
	breaks []int64 // the offsets of the line breaks that line does not count yet
}

func newJSONStream(src *source, skip int) (*jsonStream, error) {
	for range skip {
		src.next()
	}
	s := &jsonStream{src: src, line: src.number + 1, inArray: strings.HasPrefix(strings.TrimSpace(src.start()), "[")}
	if src.err != nil {
		return nil, src.err
	}
	s.text = bufio.NewReader(src.rest())
	s.decoder = json.NewDecoder(s)
	if s.inArray {
		if _, err := s.decoder.Token(); err != nil {
			return nil, s.fault(err)
		}
	}
	return s, nil
}

func (s *jsonStream) Read(buffer []byte) (int, error) {
	if s.read-s.decoder.InputOffset() > maxSentenceBytes {
		return 0, fmt.Errorf("it is over the limit of %d bytes", maxSentenceBytes)
	}
	n, err := s.text.Read(buffer)
	for i, char := range buffer[:n] {
		if char == '\n' {
			s.breaks = append(s.breaks, s.read+int64(i))
		}
	}
	s.read += int64(n)
	return n, err
}

// next returns io.EOF after the last object.
func (s *jsonStream) next() (json.RawMessage, error) {
	s.count++
	if more := s.decoder.More(); s.inArray && !more {
		if _, err := s.decoder.Token(); err != nil {
			return nil, s.fault(errors.New("the array is never closed, so the file seems to be cut short"))
		}
		s.inArray = false
	}
	var object json.RawMessage
	err := s.decoder.Decode(&object)
	for start := s.decoder.InputOffset() - int64(len(object)); len(s.breaks) > 0 && s.breaks[0] < start; s.line++ {
		s.breaks = s.breaks[1:]
	}
	switch {
	case errors.Is(err, io.EOF) && !s.inArray:
		return nil, io.EOF
	case err != nil:
		return nil, s.fault(fmt.Errorf("cannot read it as JSON: %v", err)) //nolint:errorlint // A wrapped io.EOF would pass for the end.
	case !utf8.Valid(object):
		return nil, s.fault(fmt.Errorf("bytes that are not UTF-8: %s", s.src.advice))
	}
	return object, nil
}

// fault gives the object's number too, for an export may be all on one line.
func (s *jsonStream) fault(cause error) error {
	return s.src.errorAt(s.line, fmt.Errorf("entry %d: %w", s.count, cause))
}

// jsonLine writes a value on one line.
func jsonLine[T any](value T) (string, error) {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(line.String(), "\n"), err
}

// A jsonID is an entry's name, which tools write as a number or as a string.
type jsonID string

func (id *jsonID) UnmarshalJSON(value []byte) error {
	if json.Unmarshal(value, (*string)(id)) != nil {
		*id = jsonID(value)
	}
	return nil
}

func (id jsonID) MarshalJSON() ([]byte, error) {
	if isNumber(string(id)) && json.Valid([]byte(id)) {
		return []byte(id), nil
	}
	return json.Marshal(string(id))
}
