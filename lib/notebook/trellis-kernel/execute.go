package main

import (
	"strings"

	"github.com/trellis/trellis/lib/notebook/internal/cells"
	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

// runCells runs the queue's cells until GoNB ends. Between them it passes on whatever else GoNB says.
func (k *kernel) runCells() {
	for {
		select {
		case m := <-k.gonb.Shell.Received:
			k.jupyter.Shell.Send(m)
		case m := <-k.gonb.Published.Received:
			k.jupyter.Published.Send(m)
		case j := <-k.queue.waiting:
			k.begin(j.request)
			reply, err := k.runCell(j)
			if err != nil {
				return // serve reports it.
			}
			k.end(j.request, reply)
		}
	}
}

// cellMetadata is what JupyterLab sends with a cell's source.
type cellMetadata struct {
	ID string `json:"cellId"`
}

// runCell gives the reply to a cell. An error says that GoNB is gone.
func (k *kernel) runCell(j job) (wire.Message, error) {
	if j.stopped() {
		return wire.Answer(j.request, "execute_reply", wire.Reply{Status: "aborted"}), nil
	}
	order := wire.Read[wire.Execute](j.request.Content)
	if order.StoreHistory {
		k.count++
	}
	if !order.Silent {
		k.jupyter.Published.Send(wire.Answer(j.request, "execute_input", wire.Input{Code: order.Code, Count: k.count}))
	}
	cell := cells.Read(order.Code, k.count, wire.Read[cellMetadata](j.request.Metadata).ID)
	if cell.Sets("GOPROXY") { // Its user wants modules that Trellis does not have.
		if _, err := k.gonb.command("%autoget"); err != nil {
			return wire.Message{}, err
		}
	}

	k.history.Begin(cell)
	outdated := k.history.CheckCurrent(cell)
	if outdated != nil {
		// Its declarations are still compiled, since the other cell may need them before it can be.
		cell = cell.WithoutMain()
		order.Code = cell.Source()
	}
	k.gonb.removeSource()
	out := &outputs{kernel: k, request: j.request, cell: cell}
	reply, err := k.gonb.execute(j.wanted, wire.With(j.request, order), out.show)
	if err != nil {
		return reply, err
	}

	// GoNB replies with an error only if the cell did not compile. Stopped early enough, it skips the cell.
	refusal := wire.Read[wire.Reply](reply.Content).Error
	stopped := j.stopped()
	if refusal != nil || stopped && k.gonb.source() == "" {
		k.history.Reject(cell)
	} else {
		k.history.Accept(cell)
	}

	var failure *wire.Error
	switch {
	case stopped:
		failure = newError("Stopped", "The cell was stopped.")
	case refusal != nil:
		failure = newError("CompileError", out.program().CompileError(refusal.Value))
	case outdated != nil:
		failure = newError("NotRun", "Not run: "+outdated.Error()+".")
	case out.ending != "":
		failure = newError("Failed", out.takeFailure())
	}
	out.flush()
	if failure == nil {
		return reply, nil
	}
	k.jupyter.Published.Send(wire.Answer(j.request, "error", failure))
	if order.StopOnError && !stopped {
		k.queue.dropRest()
	}
	return wire.Answer(j.request, "execute_reply", wire.Reply{Status: "error", Count: k.count, Error: failure}), nil
}

func newError(name, text string) *wire.Error {
	return &wire.Error{Name: name, Value: text, Traceback: strings.Split(text, "\n")}
}
