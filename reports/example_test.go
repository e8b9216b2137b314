package reports_test

import (
	"encoding/json"
	"fmt"

	"github.com/trellis/trellis/reports"
)

func Example() {
	content, err := reports.Files.ReadFile("wll-vs-sll.json")
	if err != nil {
		panic(err)
	}
	var report struct {
		Entries []struct{ Preset, Corpus string }
	}
	if err := json.Unmarshal(content, &report); err != nil {
		panic(err)
	}
	fmt.Println(report.Entries[0].Preset, "on", report.Entries[0].Corpus)
	// Output: window on conll2000
}
