package asl

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
)

// fields reads one object of a definition. A field is supported only if some
// code takes it, so nothing in a definition can be silently ignored.
//
// Faults go to the loader, and the methods return harmless values after one.
type fields struct {
	*loader
	where  string // begins each message, such as `state "Seal": Retry[0].`
	unread map[string]any
}

func (f fields) open(name string, value any) fields {
	object, ok := value.(map[string]any)
	if !ok {
		f.refuse(name, "must be an object")
	}
	return fields{loader: f.loader, where: f.where + name + ".", unread: object}
}

func (f fields) close() {
	for _, name := range slices.Sorted(maps.Keys(f.unread)) {
		f.refuse(name, "is not supported here")
	}
}

func (f fields) refuse(name, format string, args ...any) {
	f.faults = append(f.faults, fmt.Errorf("%s%s: %s", f.where, name, fmt.Sprintf(format, args...)))
}

func (f fields) has(name string) bool {
	_, ok := f.unread[name]
	return ok
}

func (f fields) require(name string) bool {
	if !f.has(name) {
		f.refuse(name, "is required")
	}
	return f.has(name)
}

func take[T any](f fields, name, want string) (T, bool) {
	value, ok := f.unread[name].(T)
	if !ok && f.has(name) {
		f.refuse(name, "must be %s", want)
	}
	delete(f.unread, name)
	return value, ok
}

func (f fields) text(name string) (string, bool) { return take[string](f, name, "a string") }

func (f fields) requiredText(name string) (string, bool) {
	f.require(name)
	return f.text(name)
}

func (f fields) only(name, supported string) {
	if text, ok := f.text(name); ok && text != supported {
		f.refuse(name, "%q is not supported; only %q is", text, supported)
	}
}

func (f fields) object(name string) (fields, bool) {
	object, ok := take[map[string]any](f, name, "an object")
	return f.open(name, object), ok
}

// maxCount is the largest count, or number of seconds, that Step Functions takes.
const maxCount = 99_999_999

func (f fields) count(name string, least, fallback int) int {
	number, ok := take[json.Number](f, name, "a number")
	if !ok {
		return fallback
	}
	n, err := number.Int64()
	if err != nil || n < int64(least) || n > maxCount {
		f.refuse(name, "must be a whole number from %d to %d", least, maxCount)
		return fallback
	}
	return int(n)
}

func (f fields) seconds(name string, fallback int) time.Duration {
	return time.Duration(f.count(name, 1, fallback)) * time.Second
}

// path takes a path into the state's data. It may be null, and defaults to "$".
func (f fields) path(name string) path {
	if f.has(name) && f.unread[name] == nil {
		delete(f.unread, name)
		return path{null: true}
	}
	text, ok := take[string](f, name, "a path")
	if !ok {
		return path{}
	}
	p, err := parsePath(text)
	if err != nil {
		f.refuse(name, "%v", err)
	} else if p.context {
		f.refuse(name, "%q: the context object is not supported here", text)
	}
	return p
}

func (f fields) resultPath() path {
	p := f.path("ResultPath")
	if slices.ContainsFunc(p.steps, func(s step) bool { return s.name == "" }) {
		f.refuse("ResultPath", "%q: only .name steps are supported", p.text)
	}
	return p
}

func (f fields) template(name string, hasItem bool) template {
	object, ok := take[map[string]any](f, name, "an object")
	if !ok {
		return nil
	}
	t, err := parseTemplate(object, hasItem)
	if err != nil {
		f.refuse(name, "%v", err)
	}
	return t
}
