package ipynb

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Text is a string that a notebook file holds as a list of lines.
type Text string

// MarshalJSON writes the list of lines.
func (t Text) MarshalJSON() ([]byte, error) {
	return marshal(orEmpty(slices.Collect(strings.Lines(string(t)))))
}

// UnmarshalJSON reads a list of lines, or one string.
func (t *Text) UnmarshalJSON(content []byte) error {
	if !bytes.HasPrefix(content, []byte("[")) {
		return json.Unmarshal(content, (*string)(t))
	}
	var lines []string
	if err := json.Unmarshal(content, &lines); err != nil {
		return err
	}
	*t = Text(strings.Join(lines, ""))
	return nil
}

// Shown is what a screen shows after t has been printed: a carriage return, as progress bars print, restarts its line.
func (t Text) Shown() Text {
	lines := strings.Split(string(t), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:]
	}
	return Text(strings.Join(lines, "\n"))
}

// A Bundle holds the forms of one output by their MIME types. Most are text; pictures other than SVG are base64.
type Bundle map[string]json.RawMessage

// Text returns the form of the given type, if there is one and it is text.
func (b Bundle) Text(mime string) (string, bool) {
	var text Text
	if err := json.Unmarshal(b[mime], &text); err != nil {
		return "", false
	}
	return string(text), true
}

// SetText sets the form of the given type.
func (b Bundle) SetText(mime, text string) {
	b[mime], _ = Text(text).MarshalJSON() // Strings always have a JSON form.
}

// marshal is json.Marshal without its escapes for HTML, which Jupyter does not write.
func marshal[T any](value T) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}

func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}

func orObject(metadata json.RawMessage) json.RawMessage {
	if metadata == nil {
		return json.RawMessage("{}")
	}
	return metadata
}

func orNull(count int) json.RawMessage {
	if count == 0 {
		return json.RawMessage("null")
	}
	return json.RawMessage(strconv.Itoa(count))
}
