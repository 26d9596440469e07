package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxLineBytes is the longest message on standard input, and within what the SDK reads.
const maxLineBytes = 15 << 20

// A lineFilter reads the lines that are messages, and answers each other line with
// an error. The SDK would end the session at the first, and drop the calls under way.
type lineFilter struct {
	in   *bufio.Reader
	out  io.Writer
	next bytes.Buffer
}

func (s *lineFilter) Read(p []byte) (int, error) {
	for s.next.Len() == 0 {
		line, err := s.line()
		if err != nil && (len(line) == 0 || !errors.Is(err, io.EOF)) {
			return 0, err
		}
		message := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		switch {
		case len(line) > maxLineBytes:
			err = s.refuse(jsonrpc.CodeInvalidRequest, "A message may have 15 MiB. Add a large catalog by its path, with rehearsal mcp --files.")
		case len(message) == 0:
		case !json.Valid(message):
			err = s.refuse(jsonrpc.CodeParseError, "That line is not JSON. Send each message whole, on one line.")
		case !isMessage(message):
			err = s.refuse(jsonrpc.CodeInvalidRequest, "That line is not a JSON-RPC 2.0 message. Give it jsonrpc, id and method.")
		default:
			s.next.Write(message)
			s.next.WriteByte('\n')
		}
		if err != nil && s.next.Len() == 0 {
			return 0, err
		}
	}
	return s.next.Read(p)
}

// line reads a whole line, but keeps little more than maxLineBytes of it.
func (s *lineFilter) line() (line []byte, _ error) {
	for {
		part, err := s.in.ReadSlice('\n')
		if len(line) <= maxLineBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

func (s *lineFilter) refuse(code int, why string) error {
	_, err := fmt.Fprintf(s.out, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", code, why)
	return err
}

// isMessage reports whether some JSON is a message, or a batch of them.
func isMessage(line []byte) bool {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil {
		batch = []json.RawMessage{line}
	}
	for _, message := range batch {
		if _, err := jsonrpc.DecodeMessage(message); err != nil {
			return false
		}
	}
	return len(batch) > 0
}

// An output keeps the lines of the SDK and of a lineFilter from mixing. Closing it leaves its writer open.
type output struct {
	mu sync.Mutex
	w  io.Writer
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.w.Write(p)
}

func (*output) Close() error { return nil }
