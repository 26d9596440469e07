package transfer

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"mime"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Path is where a [Local] must be served.
const Path = "/api/transfers/"

// Local implements [Links] for a store with no URL of its own, by serving the links itself. They are kept in memory.
type Local struct {
	Store store.Evidence
	Now   func() time.Time

	mu     sync.Mutex
	grants map[string]grant
}

type grant struct {
	method   string
	object   store.Object
	size     int64
	filename string
	expires  time.Time
}

func (l *Local) link(g grant) (Link, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.grants == nil {
		l.grants = map[string]grant{}
	}
	now, token := l.Now(), rand.Text()
	maps.DeleteFunc(l.grants, func(_ string, g grant) bool { return now.After(g.expires) })
	g.expires = now.Add(Validity)
	l.grants[token] = g
	return Link{Method: g.method, URL: Path + token}, nil
}

// Upload implements [Links].
func (l *Local) Upload(_ context.Context, o store.Object, size int64) (Link, error) {
	return l.link(grant{method: http.MethodPut, object: o, size: size})
}

// Download implements [Links].
func (l *Local) Download(_ context.Context, o store.Object, filename string) (Link, error) {
	return l.link(grant{method: http.MethodGet, object: o, filename: filename})
}

func (l *Local) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	g, ok := l.grants[strings.TrimPrefix(r.URL.Path, Path)]
	l.mu.Unlock()
	switch {
	case !ok || g.method != r.Method || l.Now().After(g.expires):
		http.Error(w, "This link is unknown or has expired. Ask for a new one.", http.StatusForbidden)
	case g.method == http.MethodGet:
		l.send(w, r, g)
	default:
		l.receive(w, r, g)
	}
}

func (l *Local) send(w http.ResponseWriter, r *http.Request, g grant) {
	body, err := l.Store.Open(r.Context(), g.object, store.Range{})
	if err != nil {
		http.Error(w, "The file is gone. Ask for a new link.", http.StatusNotFound)
		return
	}
	defer body.Close()
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": g.filename}))
	if _, err := io.Copy(w, body); err != nil {
		panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
	}
}

var errSize = errors.New("wrong size")

func (l *Local) receive(w http.ResponseWriter, r *http.Request, g grant) {
	err := l.Store.Put(r.Context(), g.object, func(out io.Writer) error {
		n, err := io.Copy(out, io.LimitReader(r.Body, g.size+1))
		if err == nil && n != g.size {
			return errSize
		}
		return err
	})
	switch {
	case errors.Is(err, errSize):
		http.Error(w, "The file is not of the size that this link was made for.", http.StatusBadRequest)
	case errors.Is(err, store.ErrDifferent):
		http.Error(w, "This link has been used for another file.", http.StatusPreconditionFailed)
	case err != nil:
		http.Error(w, "The file could not be stored.", http.StatusInternalServerError)
	}
}
