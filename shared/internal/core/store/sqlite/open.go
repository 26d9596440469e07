// Package sqlite keeps records in one SQLite file that several processes may
// share. The file must be on a local disk, as write-ahead logging requires.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"
)

const (
	// busyTimeout is how long to wait for another process's lock.
	busyTimeout    = 30 * time.Second
	maxConnections = 8
)

// A Store is an open database. It is safe for concurrent use.
type Store struct {
	db  *sql.DB
	now func() time.Time
	// turn queues this process's commits, which would otherwise each hold a
	// connection and poll for SQLite's lock.
	turn chan struct{}
}

// An Option changes how a store is opened.
type Option func(*Store)

// WithClock sets the clock that [store.Unexpired] reads.
func WithClock(now func() time.Time) Option { return func(s *Store) { s.now = now } }

// Open returns the store at path, creating it and its folder if need be.
func Open(path string, options ...Option) (*Store, error) {
	db, err := connect(path)
	if err != nil {
		return nil, fmt.Errorf("open records in %s: %w", path, err)
	}
	s := &Store{db: db, now: time.Now, turn: make(chan struct{}, 1)}
	for _, option := range options {
		option(s)
	}
	return s, nil
}

// Close releases the database.
func (s *Store) Close() error { return s.db.Close() }

func connect(path string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	if err := createPrivate(path); err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", dataSource(path))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	if err := prepare(context.Background(), db); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// creating stops this process from connecting to a new file until createPrivate has
// closed it, since closing any descriptor of a file drops the process's POSIX locks on it.
var creating sync.Mutex

// createPrivate makes an empty file at path unless there is one. SQLite would
// make it readable by all, and gives its side files the same mode.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	creating.Lock()
	defer creating.Unlock()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	}
	if err != nil {
		return err
	}
	return file.Close()
}

// dataSource returns the URI of an absolute path, in which "?", "#" and "%"
// stand for themselves.
func dataSource(path string) string {
	path = filepath.ToSlash(path)
	if !strings.HasPrefix(path, "/") {
		path = "/" + path // a Windows drive
	}
	settings := url.Values{
		"_txlock": {"immediate"},
		"_pragma": {
			"busy_timeout(" + strconv.FormatInt(busyTimeout.Milliseconds(), 10) + ")",
			// One sync a commit. With fewer, a power cut could undo a decision
			// whose brief is already in somebody's hands.
			"synchronous(full)",
		},
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: settings.Encode()}).String()
}
