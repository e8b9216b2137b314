package wire

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log"
	"sync"
	"time"

	"github.com/go-zeromq/zmq4"
)

// A Connection is the file in which Jupyter tells a kernel where to listen.
type Connection struct {
	Transport string `json:"transport"`
	Address   string `json:"ip"`
	Key       string `json:"key"`
	Shell     int    `json:"shell_port"`
	Control   int    `json:"control_port"`
	Stdin     int    `json:"stdin_port"`
	Published int    `json:"iopub_port"`
	Heartbeat int    `json:"hb_port"`
}

// Local is a connection over Unix sockets whose paths start with prefix.
func Local(prefix string) Connection {
	return Connection{Transport: "ipc", Address: prefix, Key: rand.Text(), Shell: 1, Control: 2, Stdin: 3, Published: 4, Heartbeat: 5}
}

func (c Connection) endpoint(port int) string {
	if c.Transport == "ipc" {
		return fmt.Sprintf("ipc://%s-%d", c.Address, port)
	}
	return fmt.Sprintf("tcp://%s:%d", c.Address, port)
}

// Channels are one end of a connection.
type Channels struct {
	Shell     *Socket // requests and their replies
	Control   *Socket // the requests that may not wait: to stop a cell, and to shut down
	Stdin     *Socket // a cell's questions to its user
	Published *Socket // outputs, for every client
}

// Listen opens the kernel's end, and answers its heartbeat, until ctx ends.
func (c Connection) Listen(ctx context.Context) (Channels, error) {
	var failure error
	listen := func(socket zmq4.Socket, port int) zmq4.Socket {
		failure = errors.Join(failure, socket.Listen(c.endpoint(port)))
		return socket
	}
	channels := Channels{
		Shell:     c.receiving(ctx, listen(zmq4.NewRouter(ctx), c.Shell)),
		Control:   c.receiving(ctx, listen(zmq4.NewRouter(ctx), c.Control)),
		Stdin:     c.receiving(ctx, listen(zmq4.NewRouter(ctx), c.Stdin)),
		Published: &Socket{socket: listen(zmq4.NewPub(ctx), c.Published), key: c.Key},
	}
	go echo(listen(zmq4.NewRep(ctx), c.Heartbeat))
	return channels, failure
}

func echo(socket zmq4.Socket) {
	for {
		beat, err := socket.Recv()
		if err != nil || socket.Send(beat) != nil {
			return
		}
	}
}

// Dial opens a client's end. It waits for the kernel to listen, until ctx ends.
func (c Connection) Dial(ctx context.Context) (Channels, error) {
	options := []zmq4.Option{
		zmq4.WithID(zmq4.SocketIdentity(rand.Text())), // A kernel asks for input of the client with the shell's identity.
		zmq4.WithDialerRetry(20 * time.Millisecond),
		zmq4.WithDialerMaxRetries(-1),
	}
	var failure error
	dial := func(socket zmq4.Socket, port int) *Socket {
		failure = errors.Join(failure, socket.Dial(c.endpoint(port)))
		return c.receiving(ctx, socket)
	}
	channels := Channels{
		Shell:     dial(zmq4.NewDealer(ctx, options...), c.Shell),
		Control:   dial(zmq4.NewDealer(ctx, options...), c.Control),
		Stdin:     dial(zmq4.NewDealer(ctx, options...), c.Stdin),
		Published: dial(zmq4.NewSub(ctx, options...), c.Published),
	}
	if failure != nil {
		return Channels{}, failure
	}
	return channels, channels.Published.socket.SetOption(zmq4.OptionSubscribe, "")
}

// Greet asks a kernel to describe itself until it both replies and is heard to publish, and gives the reply.
// A subscription takes a moment to reach the kernel, and what is published before that is lost.
func (c Channels) Greet(ctx context.Context) (reply Message, err error) {
	for heard := false; !heard || reply.Type == ""; {
		if !heard {
			c.Shell.Send(New("kernel_info_request", struct{}{}))
		}
		select {
		case reply = <-c.Shell.Received:
			time.Sleep(10 * time.Millisecond)
		case <-c.Published.Received:
			heard = true
		case <-ctx.Done():
			return reply, context.Cause(ctx)
		}
	}
	return reply, nil
}

// A Socket sends and receives signed messages.
type Socket struct {
	Received <-chan Message // only those whose signature is right

	socket  zmq4.Socket
	key     string
	sending sync.Mutex
}

func (c Connection) receiving(ctx context.Context, socket zmq4.Socket) *Socket {
	received := make(chan Message)
	go func() {
		for {
			frames, err := socket.Recv()
			if err != nil {
				return
			}
			message, err := parse(frames.Frames, c.Key)
			if err != nil {
				log.Print(err)
				continue
			}
			select {
			case received <- message:
			case <-ctx.Done():
				return
			}
		}
	}()
	return &Socket{Received: received, socket: socket, key: c.Key}
}

// Send may be called from any goroutine. It only logs a failure, which means that the other end has gone.
func (s *Socket) Send(m Message) {
	s.sending.Lock()
	defer s.sending.Unlock()
	if err := s.socket.SendMulti(zmq4.NewMsgFrom(m.frames(s.key)...)); err != nil {
		log.Printf("cannot send a %s: %v", m.Type, err)
	}
}
