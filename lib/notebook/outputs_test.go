package notebook

import (
	"reflect"
	"testing"

	"github.com/trellis/trellis/lib/notebook/ipynb"
)

func printed(name string, text ipynb.Text) ipynb.Output {
	return ipynb.Output{Type: ipynb.Stream, Name: name, Text: text}
}

func TestTidyJoinsFragmentsAndHidesPaths(t *testing.T) {
	hide := hider([]folder{{"/home/ann", "~"}, {"/home/ann/.cache/trellis", "$TRELLIS_HOME"}, {"/", "root"}})
	display := ipynb.Output{Type: ipynb.Display}
	got := tidy([]ipynb.Output{
		printed("stderr", "10%\r50"), printed("stdout", "/home/ann/.cache/tre"), printed("stderr", "%\r100%\n"),
		printed("stdout", "llis/store /home/ann/a /home/anna\n"), display, printed("stdout", "/tmp/gonb_0123abcd/main.go"),
	}, hide)
	want := []ipynb.Output{
		printed("stdout", "$TRELLIS_HOME/store ~/a /home/anna\n"), printed("stderr", "100%\n"), display,
		printed("stdout", "$GONB_TMP_DIR/main.go"),
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}
