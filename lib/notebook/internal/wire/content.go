package wire

// Execute is the content of an execute_request.
type Execute struct {
	Code         string `json:"code"`
	Silent       bool   `json:"silent"`
	StoreHistory bool   `json:"store_history"` // the cell gets the next number
	AllowStdin   bool   `json:"allow_stdin"`
	StopOnError  bool   `json:"stop_on_error"` // a failure drops the cells that wait behind this one
}

// Input is the content of an execute_input, which tells all clients what is about to run.
type Input struct {
	Code  string `json:"code"`
	Count int    `json:"execution_count"`
}

// Reply is the content of an execute_reply, or of any reply that has only a status.
type Reply struct {
	Status string `json:"status"` // "ok", "error" or "aborted"
	Count  int    `json:"execution_count,omitzero"`
	*Error
}

// Error is the content of an error, and part of the reply to a cell that failed.
type Error struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"` // the lines that Jupyter shows
}

// Stream is text that a cell printed.
type Stream struct {
	Name string `json:"name"` // "stdout" or "stderr"
	Text string `json:"text"`
}

// Status says whether the kernel is working on a request.
type Status struct {
	State string `json:"execution_state"` // "busy" or "idle"
}

// Question is the content of a complete_request or an inspect_request.
type Question struct {
	Code   string `json:"code"`
	Cursor int    `json:"cursor_pos"` // in code points
}

// Completions is the content of a complete_reply. A match replaces the code points from Start to End.
type Completions struct {
	Status   string   `json:"status"`
	Matches  []string `json:"matches"`
	Start    int      `json:"cursor_start"`
	End      int      `json:"cursor_end"`
	Metadata struct{} `json:"metadata"`
}

// Help is the content of an inspect_reply.
type Help struct {
	Status string `json:"status"`
	Found  bool   `json:"found"`
	Data   struct {
		Text string `json:"text/plain,omitzero"`
	} `json:"data"`
	Metadata struct{} `json:"metadata"`
}

// Shutdown is the content of a shutdown_request and of its reply.
type Shutdown struct {
	Status  string `json:"status,omitzero"`
	Restart bool   `json:"restart"`
}
