package store

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"time"

	"github.com/trellis/trellis"
	"github.com/trellis/trellis/data"
	"github.com/trellis/trellis/internal/machine"
	"github.com/trellis/trellis/lib/model"
	"github.com/trellis/trellis/lib/progress"
	"github.com/trellis/trellis/lib/result"
	"github.com/trellis/trellis/lib/train"
	"github.com/trellis/trellis/lib/xla"
)

// toySteps is the budget of a run on the corpus that stands in for a lesson's own when TRELLIS_TOY=1.
const toySteps = 200

// schedule is the recipe's, within that budget.
func (j *job) schedule() train.Schedule {
	s := j.recipe.Schedule
	if j.corpus.Synthetic && s.Epochs == 0 {
		s.Steps = data.UnlessToy(s.Steps, min(s.Steps, toySteps))
	}
	return s
}

// train makes the run's model, from a checkpoint if there is one, and fills the folder. Any earlier model stays
// until the new one is saved.
func (j *job) train(ctx context.Context, from *train.Checkpoint) (m *model.Model, err error) {
	m, learner, err := j.recipe.Start(ctx, j.corpus, j.log)
	if err != nil {
		return nil, err
	}
	loop := train.Loop{Schedule: j.schedule(), Seed: j.recipe.Seed, From: from}
	if j.version1 {
		m, learner, err = j.limitAsVersion1(ctx, &loop, m, learner)
		if err != nil {
			return nil, err
		}
	}
	if err := checkExport(j.dir, m); err != nil {
		return nil, err
	}
	if err := checkSplits(m, j.corpus); err != nil {
		return nil, err
	}
	if err := j.describe(&m.Run); err != nil {
		return nil, err
	}
	debug.FreeOSMemory() // What was read to start the model need not lie beside the compiler's memory.
	if err := j.fit(ctx, loop, learner, &m.Run); err != nil {
		return nil, err
	}
	debug.FreeOSMemory() // Nor need the optimiser's state lie beside the copy that is saved.
	state, err := m.State()
	if err != nil {
		return nil, err
	}
	if err := replaceModel(j.dir, header{Identity: j.identity, Code: j.code, Run: m.Run, Unscored: true}, m, state); err != nil {
		return nil, err
	}
	return m, j.complete(m, state)
}

// describe fills in what is known of a run before its first step.
func (j *job) describe(run *result.Run) error {
	device, err := xla.Chosen()
	if err != nil {
		return err
	}
	run.FormatVersion = result.FormatVersion
	run.Name = j.recipe.Name()
	run.Corpus = j.corpus.Name
	run.Synthetic = j.corpus.Synthetic
	run.DataHash = j.dataHash
	run.Device = device
	run.Hardware = machine.Describe()
	run.Threads = machine.Threads()
	run.Commit = trellis.Commit()
	run.Started = j.start.UTC()
	run.Notes = slices.Concat(j.corpus.Notes, run.Notes)
	return nil
}

// announce says what is about to be trained.
func (j *job) announce(loop train.Loop, run *result.Run) {
	verb := "Training"
	if loop.From != nil {
		verb = "Resuming"
	}
	fmt.Fprintf(j.log, "%s %s on %s, task %s, %s profile, seed %d, device %s\n", verb, run.Name, corpusLabel(*run), run.Task, run.Profile, run.Seed, run.Device)
	if !progress.InCell() { // A misread file is plain to see in its first sentence.
		fmt.Fprintln(j.log, "  the first sentence, as read:", j.corpus.FirstSentence())
	}
	if asked := j.recipe.Steps; loop.Steps < asked {
		note := fmt.Sprintf("TRELLIS_TOY=1 allows %d of its %d steps", loop.Steps, asked)
		run.Notes = append(run.Notes, note)
		if progress.InCell() { // A cell shows no other notes.
			fmt.Fprintln(j.log, " ", note)
		}
	}
}

// fit runs the loop, and records its curve and times.
func (j *job) fit(ctx context.Context, loop train.Loop, learner train.Learner, run *result.Run) error {
	j.announce(loop, run)
	display := progress.New(j.log, *run)
	defer display.End()
	loop.Save = func(c train.Checkpoint) error {
		return writeCheckpoint(j.path(checkpointFile), checkpointHeader{Identity: j.identity, Code: j.code, Run: *run}, c)
	}
	loop.OnEpoch = display.Epoch
	loop.OnStep = func(done float64) {
		if run.FirstStepSeconds == 0 {
			run.FirstStepSeconds = time.Since(j.start).Seconds()
		}
		display.Step(done)
	}
	before := time.Since(j.start)
	history, err := loop.Fit(ctx, learner)
	if err != nil {
		return err
	}
	run.Curve = history.Curve
	run.BestEpoch = history.BestEpoch
	run.TrainTokensPerSecond = float64(history.Tokens) / history.StepSeconds
	run.Seconds = before.Seconds() + history.Seconds
	if loop.From == nil {
		run.ProcessorSeconds = (machine.ProcessorTime() - j.computed).Seconds()
	}
	return nil
}

// complete takes the steps that follow the saving of a model: its export, its scores and its record.
func (j *job) complete(m *model.Model, state train.State) error {
	err := writeExport(j.dir, m)
	if err == nil {
		err = score(m, j.corpus)
	}
	if err == nil {
		err = writeModel(j.dir, header{Identity: j.identity, Code: j.code, Run: m.Run}, state)
	}
	if err == nil {
		err = writeRun(j.dir, m.Run)
	}
	if err != nil {
		return fmt.Errorf("%w. The model is saved in %s, and --resume finishes the run", err, j.dir)
	}
	return nil
}
