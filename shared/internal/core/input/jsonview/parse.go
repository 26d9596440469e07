// Package jsonview reads a JSON document in place. A value is a slice of the
// text with its line, so a large document costs no more memory than its text,
// and a number keeps its digits.
package jsonview

import (
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	maxDepth   = 64
	maxMembers = 4096
)

// A Fault is why a text cannot be read.
type Fault struct {
	Line int
	// Either Cause describes a syntax error, or Limit names the limit that was passed.
	Cause, Limit string
}

// Starts reports whether a text starts as a JSON document does.
func Starts(s string) bool {
	s = strings.TrimLeft(s, space)
	if rest, ok := strings.CutPrefix(s, "["); ok {
		rest = strings.TrimLeft(rest, space)
		return rest == "" || strings.ContainsAny(rest[:1], `{["]`)
	}
	return strings.HasPrefix(s, "{")
}

// Parse checks a text that starts on a line, and returns its value. Several
// values in a row, as in JSON Lines, are the items of a list.
func Parse(s string, line int) (Value, *Fault) {
	d := jsontext.NewDecoder(strings.NewReader(s), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	lineAt := func(offset int64) int { return line + strings.Count(s[:min(int(offset), len(s))], "\n") }
	values := 0
	for {
		_, err := d.ReadToken()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			offset := d.InputOffset()
			if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
				offset, err = syntax.ByteOffset, syntax.Err
			}
			if errors.Is(err, io.ErrUnexpectedEOF) {
				err = errors.New("it stops before its end")
			}
			return Value{}, &Fault{Line: lineAt(offset), Cause: err.Error()}
		}
		depth := d.StackDepth()
		switch kind, tokens := d.StackIndex(depth); {
		case depth == 0:
			values++
		case depth > maxDepth:
			return Value{}, &Fault{Line: lineAt(d.InputOffset()), Limit: "64 levels of nesting"}
		case kind == '{' && tokens > 2*maxMembers:
			return Value{}, &Fault{Line: lineAt(d.InputOffset()), Limit: "4,096 keys in one object"}
		}
	}
	if values > 1 {
		return Value{Line: line, raw: "[" + s + "]"}, nil
	}
	c := cursor{s, line}
	return c.next(), nil
}

const space = " \t\r\n"

// A cursor steps through text that is known to be valid. docs/performance.md says why gjson is not used.
type cursor struct {
	rest string
	line int
}

// next returns the next key or value, or the zero Value at a closing bracket.
func (c *cursor) next() Value {
	s, start := c.rest, 0
	for ; start < len(s) && (s[start] <= ' ' || s[start] == ',' || s[start] == ':'); start++ {
		if s[start] == '\n' {
			c.line++
		}
	}
	if s = s[start:]; s == "" || s[0] == '}' || s[0] == ']' {
		return Value{}
	}
	line := c.line
	var end int
	switch s[0] {
	case '"':
		end = afterString(s, 0)
	case '{', '[':
		end = afterBrackets(s)
		c.line += strings.Count(s[:end], "\n")
	default:
		if end = strings.IndexAny(s, `,]}[{"`+space); end < 0 {
			end = len(s)
		}
	}
	c.rest = s[end:]
	return Value{Line: line, raw: s[:end]}
}

func afterString(s string, open int) int {
	i := open + 1
	for ; s[i] != '"'; i++ {
		if s[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func afterBrackets(s string) int {
	for i, depth := 0, 0; ; i++ {
		switch s[i] {
		case '"':
			i = afterString(s, i) - 1
		case '{', '[':
			depth++
		case '}', ']':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
}
