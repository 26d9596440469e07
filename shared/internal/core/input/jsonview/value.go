package jsonview

import (
	"iter"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

// A Value is part of a document. The zero Value is absent. Every method treats a value of the wrong kind as empty.
type Value struct {
	Line int
	raw  string
}

// Raw returns v as it is written.
func (v Value) Raw() string { return v.raw }

// IsSet reports whether v is there, and is not null.
func (v Value) IsSet() bool { return v.raw != "" && v.raw != "null" }

// IsObject reports whether v is an object.
func (v Value) IsObject() bool { return v.raw != "" && v.raw[0] == '{' }

// IsList reports whether v is an array.
func (v Value) IsList() bool { return v.raw != "" && v.raw[0] == '[' }

// Items yields a list's items. Any other value that is set yields itself.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.IsList() {
			_ = v.IsSet() && yield(v)
			return
		}
		c := cursor{v.raw[1:], v.Line}
		for item := c.next(); item.raw != "" && yield(item); {
			item = c.next()
		}
	}
}

// First returns the first of Items.
func (v Value) First() Value {
	for item := range v.Items() {
		return item
	}
	return Value{}
}

// Members yields an object's keys and values.
func (v Value) Members() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsObject() {
			return
		}
		c := cursor{v.raw[1:], v.Line}
		for key := c.next(); key.raw != "" && yield(key.unquoted(), c.next()); {
			key = c.next()
		}
	}
}

// Get returns an object's first member with a key.
func (v Value) Get(key string) Value {
	for name, member := range v.Members() {
		if name == key {
			return member
		}
	}
	return Value{}
}

// Text returns a string as [text.Clean] leaves it, or a number or a boolean as it is written.
func (v Value) Text() string {
	switch {
	case !v.IsSet() || v.IsObject() || v.IsList():
		return ""
	case v.raw[0] != '"':
		return v.raw
	}
	return text.Clean(v.unquoted())
}

// Amount is Text for a price. A JSON number's point is always a decimal point, so
// 1.299 is returned as 1.2990. Floating-point noise is rounded off.
func (v Value) Amount() string {
	s := v.Text()
	point := strings.IndexByte(s, '.')
	if point < 0 || v.raw[0] == '"' || strings.ContainsAny(s, "eE") {
		return s
	}
	if f, err := strconv.ParseFloat(s, 64); err == nil && len(s) > 16 && point < 10 {
		return strconv.FormatFloat(f, 'e', 14, 64)
	}
	if len(s)-point == 4 {
		return s + "0"
	}
	return s
}

func (v Value) unquoted() string {
	if strings.IndexByte(v.raw, '\\') < 0 {
		return v.raw[1 : len(v.raw)-1]
	}
	// The only fault left is half a surrogate pair, which comes out as U+FFFD.
	b, _ := jsontext.AppendUnquote(nil, v.raw)
	return string(b)
}

// An Object holds a value's members, for many look-ups.
type Object []Member

// A Member is a key and its value.
type Member struct {
	Key string
	Value
}

// Object returns v's members.
func (v Value) Object() Object {
	if !v.IsObject() {
		return nil
	}
	o := make(Object, 0, 8)
	for key, member := range v.Members() {
		o = append(o, Member{key, member})
	}
	return o
}

// Get returns the first member with a key.
func (o Object) Get(key string) Value {
	for i := range o {
		if o[i].Key == key {
			return o[i].Value
		}
	}
	return Value{}
}

// Text returns the text of the first of some members that has any.
func (o Object) Text(keys ...string) string {
	for _, key := range keys {
		if s := o.Get(key).Text(); s != "" {
			return s
		}
	}
	return ""
}
