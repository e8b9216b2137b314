package study

import (
	"io"
	"strings"
	"testing"

	"github.com/trellis/trellis/lib/corpus"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/view"
)

func TestOneTrainedModelIsDecodedTwiceAndDiagnosed(t *testing.T) {
	emptyStore(t)
	trained := Run(1, "local-arc", "encoder=none embedding=8 tag-embedding=8 label-size=4 steps=30 batch=96 rate=0.05")
	table := Table{
		Name: "decoders", Paired: true, Columns: []Column{{Name: "Arcs", Corpus: "toy", Task: corpus.Dependency, Every: 8}},
		Rows: []Row{{"greedy", "greedy", []Cell{{Trial: trained.Then("decoder=greedy " + Diagnose)}}}, {"mst", "MST", []Cell{{Trial: trained.Then(Diagnose)}}}},
	}
	var log strings.Builder
	shown := must((&Runner{Profile: model.Quick, Log: &log}).Run(t.Context(), table))
	if !strings.Contains(log.String(), "1 of 1 runs need training") {
		t.Errorf("one model under two decoders is not counted once:\n%s", log.String())
	}
	greedy, mst := shown.Rows[0].Cells[0].Yours.Runs[0], shown.Rows[1].Cells[0].Yours.Runs[0]
	if !greedy.Started.Equal(mst.Started) || greedy.Corpus != "toy (1/8)" {
		t.Errorf("the runs began at %v and %v, on %s", greedy.Started, mst.Started, greedy.Corpus)
	}
	if greedy.Diagnosis.Illegal == 0 || mst.Diagnosis.Illegal != 0 || mst.Diagnosis.CalibrationError == 0 || greedy.Test == mst.Test {
		t.Errorf("greedy has %v and %+v; MST has %v and %+v", greedy.Test, greedy.Diagnosis, mst.Test, mst.Diagnosis)
	}
	var text strings.Builder
	if must(0, view.WriteTable(&text, shown, "md")); !strings.Contains(text.String(), "→ 0.0 |") || !strings.Contains(text.String(), "1/8 of it") {
		t.Error(text.String())
	}

	table.Rows[1].Cells[0].Trial = trained.Then("min-risk=true " + Diagnose)
	shown = must((&Runner{Profile: model.Quick, Log: io.Discard}).Run(t.Context(), table))
	if risk := shown.Rows[1].Cells[0].Yours.Runs[0]; !risk.Started.Equal(mst.Started) || risk.Diagnosis.Illegal != 0 || risk.Diagnosis == mst.Diagnosis {
		t.Errorf("by minimum risk it has %v and %+v", risk.Test, risk.Diagnosis)
	}

	table.Rows[1].Cells[0].Trial = Run(1, trained.Preset, trained.Settings, "loss=hinge").Then(Diagnose)
	shown = must((&Runner{Profile: model.Quick, Log: io.Discard}).Run(t.Context(), table))
	text.Reset()
	if must(0, view.WriteTable(&text, shown, "md")); !strings.Contains(text.String(), "→ – |") {
		t.Errorf("a model without probabilities has a calibration error: %s", &text)
	}
}
