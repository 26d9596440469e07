package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Serve answers messages, one a line, until in or ctx ends.
// It calls one tool at a time, so its Backend need not be safe for concurrent use.
func (s *Session) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	var turn sync.Mutex
	server := s.server()
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, r sdk.Request) (sdk.Result, error) {
			if method == "tools/call" {
				turn.Lock()
				defer turn.Unlock()
			}
			return next(ctx, method, r)
		}
	})
	replies := &output{w: out}
	lines, err := (&sdk.IOTransport{Reader: io.NopCloser(&lineFilter{in: bufio.NewReader(in), out: replies}), Writer: replies}).Connect(ctx)
	if err == nil {
		err = server.Run(ctx, &drainingConn{Connection: lines, stop: ctx.Done()})
	}
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Being told to stop is no failure.
	}
	return err
}

// A drainingConn delays the end of its input until every call has been answered. At end of input the SDK drops the calls under
// way, so a script that pipes in its messages would get no answers.
type drainingConn struct {
	sdk.Connection
	stop       <-chan struct{}
	unanswered atomic.Int64
	// open holds the ids of the calls under way. The SDK answers none that repeats one.
	open sync.Map
}

func (d *drainingConn) Connect(context.Context) (sdk.Connection, error) { return d, nil }

func (d *drainingConn) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := d.Connection.Read(ctx)
	// A subscription is a call that stays open.
	if call, ok := message.(*jsonrpc.Request); ok && call.IsCall() && !strings.HasPrefix(call.Method, "subscriptions/") {
		if _, repeated := d.open.LoadOrStore(call.ID, nil); !repeated {
			d.unanswered.Add(1)
		}
	}
	// Calls are answered one at a time, so each answer restarts the time limit.
	for began, left := time.Now(), d.unanswered.Load(); errors.Is(err, io.EOF) && left > 0 && time.Since(began) < 2*maxWait; {
		select {
		case <-d.stop:
			return nil, err
		case <-time.After(5 * time.Millisecond):
		}
		if now := d.unanswered.Load(); now != left {
			began, left = time.Now(), now
		}
	}
	return message, err
}

func (d *drainingConn) Write(ctx context.Context, message jsonrpc.Message) error {
	if answer, ok := message.(*jsonrpc.Response); ok {
		if _, awaited := d.open.LoadAndDelete(answer.ID); awaited {
			defer d.unanswered.Add(-1)
		}
	}
	return d.Connection.Write(ctx, message)
}
