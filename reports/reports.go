// Package reports holds the recorded runs, a JSON file for each table, so that the program can show them anywhere.
// "trellis table NAME --record" writes them.
package reports

import "embed"

// Files are the reports as they were when the program was built.
//
//go:embed *.json
var Files embed.FS
