// Package notebook connects Trellis to Jupyter, through the GoNB kernel.
//
// Inside a cell, [Show] displays views and [Live] keeps one up to date. Outside, [Install] sets up JupyterLab and the
// kernel in the cache folder, [Lab] opens them, and [Run] runs a notebook with no browser.
//
// Cells inherit the variables of the process that started Jupyter. A relative TRELLIS_HOME or TRELLIS_MIRROR is made
// absolute first, because a cell runs in its notebook's folder. Saved outputs hold no timestamps, and the paths of the
// clone, the cache, the mirror and the home folder are replaced with names.
//
// The program trellis-kernel depends on how GoNB 0.11.3 writes its main.go. After changing that version, run the tests that
// make a student's mistakes in JupyterLab:
//
//	TRELLIS_FULL=1 go test -tags integration -run InABrowser ./lib/notebook
package notebook

import (
	"fmt"
	"os"

	"github.com/janpfeifer/gonb/gonbui"
	"github.com/janpfeifer/gonb/gonbui/protocol"

	"github.com/trellis/trellis/lib/view"
)

// Active reports whether this program is a cell of a notebook.
func Active() bool { return gonbui.IsNotebook }

// Show displays views under the running cell, or prints their text forms outside a notebook.
// If a view could not be drawn, Show prints why and ends the program, which fails the cell.
func Show(views ...view.View) {
	for _, v := range views {
		if Active() {
			display(v, "")
		} else {
			markup(v)
			fmt.Println(v)
		}
	}
}

// Live returns a function that shows a view in the place of the one that it showed last.
// Outside a notebook that function does nothing.
func Live() func(view.View) {
	if !Active() {
		return func(view.View) {}
	}
	id := gonbui.UniqueId() // With an id that was used before, a cell that is run again shows nothing.
	return func(v view.View) { display(v, id) }
}

func display(v view.View, id string) {
	gonbui.SendData(&protocol.DisplayData{
		Data:      map[protocol.MIMEType]any{protocol.MIMETextHTML: markup(v), protocol.MIMETextPlain: v.String()},
		DisplayID: id,
	})
	gonbui.Sync() // The kernel drops what it has not read when the program ends.
	if err := gonbui.Error(); err != nil {
		fail(err)
	}
}

func markup(v view.View) string {
	html, err := v.HTML()
	if err != nil {
		fail(err)
	}
	return string(html)
}

// fail exits where a panic would bury the message under a stack trace.
func fail(err error) {
	fmt.Fprintln(os.Stderr, err)
	os.Exit(1)
}
