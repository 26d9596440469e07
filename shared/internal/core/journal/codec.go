package journal

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// A Codec writes an entry's fields, or reads them. A field at its zero value is
// left out. Reading accepts only the bytes that writing would give, so a line
// that decodes is canonical without being encoded again. That, and the absence
// of reflection, is why journals do not go through a general JSON library.
type Codec struct {
	chain   *chain
	reading bool
	fields  int // visited so far in the innermost object

	out []byte
	// times holds the last few instants with their text, since a journal repeats them.
	times  [8]stamp
	oldest int

	in   string // what is left of the line
	size int    // the whole line's length
	err  error
}

func (c *Codec) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	c.in = ""
}

func (c *Codec) unexpected() {
	c.fail(fmt.Errorf("it is not a canonical entry from byte %d on: %.24q", c.size-len(c.in)+1, c.in))
}

func (c *Codec) decode(line string, e Entry) error {
	c.in, c.size, c.err = line, len(line), nil
	c.object(e)
	if c.in != "" {
		c.unexpected()
	}
	return c.err
}

// punctuate writes b, or reads it.
func (c *Codec) punctuate(b byte) {
	switch {
	case !c.reading:
		c.out = append(c.out, b)
	case c.in != "" && c.in[0] == b:
		c.in = c.in[1:]
	case c.err == nil:
		c.unexpected()
	}
}

func (c *Codec) object(e Entry) {
	outer := c.fields
	c.fields = 0
	c.punctuate('{')
	e.Fields(c)
	c.punctuate('}')
	c.fields = outer
}

// key writes a key if its field is set, or reads it if it comes next.
// It reports whether the value follows.
func (c *Codec) key(name string, set bool) bool {
	if !c.reading {
		if !set {
			return false
		}
		if c.fields > 0 {
			c.out = append(c.out, ',')
		}
		c.out = append(append(append(c.out, '"'), name...), '"', ':')
		c.fields++
		return true
	}
	start := min(c.fields, 1) + 1
	end := start + len(name)
	if len(c.in) < end+2 || c.in[start] != name[0] || c.in[start:end] != name ||
		c.in[:start] != `,"`[2-start:] || c.in[end:end+2] != `":` {
		return false
	}
	c.in = c.in[end+2:]
	c.fields++
	return true
}

// Prev visits the "prev" field.
func (c *Codec) Prev() {
	switch {
	case !c.key("prev", true):
		c.unexpected()
	case !c.reading:
		c.out = append(append(append(c.out, '"'), c.chain.prev[:]...), '"')
	case c.readText() != string(c.chain.prev[:]):
		c.fail(ErrBrokenLink)
	}
}

// Seq visits the "seq" field.
func (c *Codec) Seq() {
	switch {
	case !c.key("seq", true):
		c.unexpected()
	case !c.reading:
		c.out = strconv.AppendInt(c.out, c.chain.seq, 10)
	default:
		if seq := c.readInt(); seq != c.chain.seq {
			c.fail(fmt.Errorf("its seq is %d where %d is due", seq, c.chain.seq))
		}
	}
}

// Text visits a string.
func Text[T ~string](c *Codec, key string, v *T) {
	switch {
	case !c.key(key, *v != ""):
	case !c.reading:
		c.out = appendText(c.out, string(*v))
	case strings.HasPrefix(c.in, `""`):
		c.unexpected()
	default:
		*v = T(c.readText())
	}
}

// Int visits a count or an amount, from 0 to 2^53.
func Int[T ~int | ~int64](c *Codec, key string, v *T) {
	switch {
	case !c.key(key, *v != 0):
	case !c.reading && (*v < 0 || int64(*v) > largestExact):
		c.fail(fmt.Errorf("its %s is %d, and a journal holds only numbers from 0 to 2^53", key, *v))
	case !c.reading:
		c.out = strconv.AppendInt(c.out, int64(*v), 10)
	case strings.HasPrefix(c.in, "0"):
		c.unexpected()
	default:
		*v = T(c.readInt())
	}
}

const (
	largestExact = 1 << 53 // in a JSON number
	stampSize    = len(`"2006-01-02T15:04:05Z"`)
	lastInstant  = 253402300799 // the end of the year 9999
)

type stamp struct {
	at   calendar.Instant
	text [stampSize]byte
}

// Time visits an instant.
func Time(c *Codec, key string, v *calendar.Instant) {
	switch {
	case !c.key(key, *v != 0):
	case !c.reading && (*v < 0 || *v > lastInstant):
		c.fail(fmt.Errorf("its %s is not in the years 1970 to 9999", key))
	case !c.reading:
		c.out = append(c.out, c.stamp(*v)...)
	case len(c.in) < stampSize:
		c.unexpected()
	default:
		if *v = c.parseTime(c.in[:stampSize]); *v <= 0 {
			c.unexpected()
			return
		}
		c.in = c.in[stampSize:]
	}
}

func (c *Codec) stamp(at calendar.Instant) []byte {
	for i := range c.times {
		if c.times[i].at == at {
			return c.times[i].text[:]
		}
	}
	text := append(at.UTC().AppendFormat(append(make([]byte, 0, stampSize), '"'), time.RFC3339), '"')
	if len(text) == stampSize {
		c.oldest = (c.oldest + 1) % len(c.times)
		c.times[c.oldest] = stamp{at, [stampSize]byte(text)}
	}
	return text
}

// parseTime returns 0 for any text but the one spelling of an instant.
func (c *Codec) parseTime(text string) calendar.Instant {
	for i := range c.times {
		if string(c.times[i].text[:]) == text {
			return c.times[i].at
		}
	}
	t, err := time.Parse(time.RFC3339, text[1:stampSize-1])
	if at := calendar.InstantOf(t); err == nil && string(c.stamp(at)) == text {
		return at
	}
	return 0
}

// List visits an array of objects.
func List[T any, P Pointer[T]](c *Codec, key string, v *[]T) {
	if !c.key(key, len(*v) > 0) {
		return
	}
	c.punctuate('[')
	for i := 0; c.err == nil; i++ {
		if c.reading {
			*v = append(*v, *new(T))
		}
		c.object(P(&(*v)[i]))
		if more := i+1 < len(*v) || strings.HasPrefix(c.in, ","); !more {
			break
		}
		c.punctuate(',')
	}
	c.punctuate(']')
}

// plain returns how many of s's first bytes need no escaping in a JSON string.
func plain(s string) int {
	for i := range len(s) {
		if b := s[i]; b < ' ' || b > '~' || b == '"' || b == '\\' {
			return i
		}
	}
	return len(s)
}

func appendText(out []byte, s string) []byte {
	if plain(s) == len(s) {
		return append(append(append(out, '"'), s...), '"')
	}
	// The only error is invalid UTF-8, which has been replaced by then.
	out, _ = jsontext.AppendQuote(out, s)
	return out
}

func (c *Codec) readText() string {
	if !strings.HasPrefix(c.in, `"`) {
		c.unexpected()
		return ""
	}
	end := 1 + plain(c.in[1:])
	if end < len(c.in) && c.in[end] == '"' {
		s := c.in[1:end]
		c.in = c.in[end+1:]
		return s
	}
	for ; end < len(c.in) && c.in[end] != '"'; end++ {
		if c.in[end] == '\\' {
			end++
		}
	}
	quoted := c.in[:min(end+1, len(c.in))]
	s, err := jsontext.AppendUnquote(nil, quoted)
	if err != nil || string(appendText(nil, string(s))) != quoted {
		c.unexpected()
		return ""
	}
	c.in = c.in[len(quoted):]
	return string(s)
}

func (c *Codec) readInt() int64 {
	var n int64
	end := 0
	for ; end < len(c.in) && c.in[end] >= '0' && c.in[end] <= '9' && n <= largestExact; end++ {
		n = n*10 + int64(c.in[end]-'0')
	}
	if end == 0 || n > largestExact || end > 1 && c.in[0] == '0' {
		c.unexpected()
		return 0
	}
	c.in = c.in[end:]
	return n
}
