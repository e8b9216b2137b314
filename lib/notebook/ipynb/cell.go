package ipynb

import "encoding/json"

// A CellType says what a cell's source is.
type CellType string

// The types of cell.
const (
	Code     CellType = "code"
	Markdown CellType = "markdown"
	Raw      CellType = "raw"
)

// A Cell is a piece of code, with what it printed and displayed, or a piece of prose.
type Cell struct {
	Type        CellType          `json:"cell_type"`
	ID          string            `json:"id"`
	Metadata    json.RawMessage   `json:"metadata"`
	Source      Text              `json:"source"`
	Attachments map[string]Bundle `json:"attachments"`     // pictures pasted into Markdown, by file name
	Count       int               `json:"execution_count"` // 0 if the cell has not run
	Outputs     []Output          `json:"outputs"`
}

// MarshalJSON writes the fields that the cell's type has, and no others, as the format demands.
func (c Cell) MarshalJSON() ([]byte, error) {
	out := struct {
		Attachments map[string]Bundle `json:"attachments,omitzero"`
		Type        CellType          `json:"cell_type"`
		Count       json.RawMessage   `json:"execution_count,omitzero"`
		ID          string            `json:"id,omitzero"`
		Metadata    json.RawMessage   `json:"metadata"`
		Outputs     []Output          `json:"outputs,omitzero"`
		Source      Text              `json:"source"`
	}{Attachments: c.Attachments, Type: c.Type, ID: c.ID, Metadata: orObject(c.Metadata), Source: c.Source}
	if c.Type == Code {
		out.Attachments, out.Count, out.Outputs = nil, orNull(c.Count), orEmpty(c.Outputs)
	}
	return marshal(out)
}

// An OutputType says which fields of an Output are in use.
type OutputType string

// The types of output.
const (
	Stream  OutputType = "stream"         // Name and Text
	Display OutputType = "display_data"   // Data and Metadata
	Result  OutputType = "execute_result" // Data, Metadata and Count
	Error   OutputType = "error"          // ErrorName, ErrorValue and Traceback
)

// An Output is one thing that a cell printed or displayed.
type Output struct {
	Type       OutputType      `json:"output_type"`
	Name       string          `json:"name"` // "stdout" or "stderr"
	Text       Text            `json:"text"`
	Data       Bundle          `json:"data"`
	Metadata   json.RawMessage `json:"metadata"`
	Count      int             `json:"execution_count"`
	ErrorName  string          `json:"ename"`
	ErrorValue string          `json:"evalue"`
	Traceback  []string        `json:"traceback"`
}

// MarshalJSON writes the fields that the output's type has, and no others, as the format demands.
func (o Output) MarshalJSON() ([]byte, error) {
	out := struct {
		Data       Bundle          `json:"data,omitzero"`
		ErrorName  *string         `json:"ename,omitzero"`
		ErrorValue *string         `json:"evalue,omitzero"`
		Count      json.RawMessage `json:"execution_count,omitzero"`
		Metadata   json.RawMessage `json:"metadata,omitzero"`
		Name       string          `json:"name,omitzero"`
		Type       OutputType      `json:"output_type"`
		Text       *Text           `json:"text,omitzero"`
		Traceback  []string        `json:"traceback,omitzero"`
	}{Type: o.Type}
	switch o.Type {
	case Stream:
		out.Name, out.Text = o.Name, &o.Text
	case Error:
		out.ErrorName, out.ErrorValue, out.Traceback = &o.ErrorName, &o.ErrorValue, orEmpty(o.Traceback)
	default:
		if out.Data, out.Metadata = o.Data, orObject(o.Metadata); o.Data == nil {
			out.Data = Bundle{}
		}
		if o.Type == Result {
			out.Count = orNull(o.Count)
		}
	}
	return marshal(out)
}
