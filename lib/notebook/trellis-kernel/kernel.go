package main

import (
	"context"
	"os"
	"sync"

	"github.com/trellis/trellis/lib/notebook/internal/cells"
	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

const modulePath = "github.com/trellis/trellis"

// A kernel answers Jupyter's requests. Cells run one at a time, and nothing else waits for them.
type kernel struct {
	jupyter wire.Channels
	gonb    *gonb
	history *cells.History
	editor  *cells.Editor
	queue   *queue
	count   int // of the last cell that got a number

	announcing sync.Mutex
	running    *wire.Message // the request of the cell under way
}

func newKernel(jupyter wire.Channels, inner *gonb) *kernel {
	history := cells.NewHistory()
	editor := cells.NewEditor(history, inner.scratch, "std", modulePath+"/data", modulePath+"/lib/...")
	return &kernel{jupyter: jupyter, gonb: inner, history: history, editor: editor, queue: newQueue()}
}

// serve returns when Jupyter shuts the kernel down, or with an error when GoNB ends unasked.
func (k *kernel) serve(ctx context.Context, interrupts <-chan os.Signal) error {
	go k.runCells()
	questions := make(chan wire.Message, longestQueue)
	go k.answerQuestions(ctx, questions)
	for {
		var request wire.Message
		var from *wire.Socket
		select {
		case request = <-k.jupyter.Shell.Received:
			from = k.jupyter.Shell
		case request = <-k.jupyter.Control.Received:
			from = k.jupyter.Control
		case m := <-k.jupyter.Stdin.Received:
			k.gonb.Stdin.Send(m)
			continue
		case m := <-k.gonb.Stdin.Received:
			k.jupyter.Stdin.Send(m)
			continue
		case <-interrupts:
			k.queue.stop()
			continue
		case <-ctx.Done():
			return nil
		case <-k.gonb.alive.Done():
			return context.Cause(k.gonb.alive)
		}

		switch request.Type {
		case "execute_request":
			k.queue.add(request)
		case "complete_request", "inspect_request":
			questions <- request
		case "kernel_info_request":
			k.reply(from, request, wire.Answer(request, "kernel_info_reply", k.gonb.info.Content))
		case "interrupt_request":
			k.queue.stop()
			k.reply(from, request, wire.Answer(request, "interrupt_reply", wire.Reply{Status: "ok"}))
		case "shutdown_request":
			shutdown := wire.Read[wire.Shutdown](request.Content)
			shutdown.Status = "ok"
			k.reply(from, request, wire.Answer(request, "shutdown_reply", shutdown))
			return nil
		default:
			k.gonb.Shell.Send(request)
		}
	}
}

// reply answers a request that is not a cell. It then says whether a cell is under way: JupyterLab shows the last
// status that it was sent, or "Unknown" if all have been about requests like kernel_info_request.
func (k *kernel) reply(to *wire.Socket, request, reply wire.Message) {
	k.announcing.Lock()
	defer k.announcing.Unlock()
	k.announce(request, "busy")
	to.Send(reply)
	k.announce(request, "idle")
	if k.running != nil {
		k.announce(*k.running, "busy")
	} else {
		k.jupyter.Published.Send(wire.New("status", wire.Status{State: "idle"}))
	}
}

func (k *kernel) announce(request wire.Message, state string) {
	k.jupyter.Published.Send(wire.Answer(request, "status", wire.Status{State: state}))
}

func (k *kernel) begin(request wire.Message) {
	k.announcing.Lock()
	defer k.announcing.Unlock()
	k.running = &request
	k.announce(request, "busy")
}

func (k *kernel) end(request, reply wire.Message) {
	k.announcing.Lock()
	defer k.announcing.Unlock()
	k.running = nil
	k.jupyter.Shell.Send(reply)
	k.announce(request, "idle")
}
