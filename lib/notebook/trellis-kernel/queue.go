package main

import (
	"context"
	"sync"
	"time"

	"github.com/trellis/trellis/lib/notebook/internal/wire"
)

// longestQueue is the number of requests that can wait before the kernel reads no more.
const longestQueue = 10000

// A queue holds the cells that wait to run. Run All sends a whole notebook at once, and leaves it to the kernel to
// drop the rest when a cell fails or is stopped.
type queue struct {
	waiting chan job

	mutex   sync.Mutex
	wanted  context.Context // of the cells that have come since the last stop
	cancel  context.CancelFunc
	arrival time.Time // of the last cell
}

// A job is a request to run a cell. Its context ends when the cell is no longer wanted.
type job struct {
	request wire.Message
	wanted  context.Context
}

func (j job) stopped() bool { return j.wanted.Err() != nil }

func newQueue() *queue {
	q := &queue{waiting: make(chan job, longestQueue)}
	q.wanted, q.cancel = context.WithCancel(context.Background())
	return q
}

func (q *queue) add(request wire.Message) {
	q.mutex.Lock()
	q.arrival = time.Now()
	next := job{request, q.wanted}
	q.mutex.Unlock()
	q.waiting <- next
}

// stop ends the cell under way, and drops those that have come so far.
func (q *queue) stop() {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	q.cancel()
	q.wanted, q.cancel = context.WithCancel(context.Background())
}

// pause is how long no cell must come before all those of one Run All are taken to have arrived.
const pause = 250 * time.Millisecond

// dropRest is stop after a failure. A syntax error is found so soon that the cells after it are still on their way.
func (q *queue) dropRest() {
	for {
		q.mutex.Lock()
		left := pause - time.Since(q.arrival)
		q.mutex.Unlock()
		if left <= 0 {
			q.stop()
			return
		}
		time.Sleep(left)
	}
}
