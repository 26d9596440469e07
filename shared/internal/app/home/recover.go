package home

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
)

// This file tells a data folder that has lost its records or its key from a new one.

// The parts of a data folder.
const (
	evidenceFolder = "evidence"
	recordsFile    = "records.db"
	keyFile        = "signing-key.pem"
	locksFolder    = "running"
)

// openRecords opens a folder's database. It makes a new one only if the folder shows no sign of having had one.
//
// No evidence is stored until the database exists, and no run is planned until it is recorded. The evidence is looked at first,
// so that another process's first start is never mistaken for a loss.
func openRecords(ctx context.Context, dir string, now func() time.Time) (*sqlite.Store, error) {
	path, evidence := filepath.Join(dir, recordsFile), filepath.Join(dir, evidenceFolder)
	used, planned := hasFiles(evidence), hasFiles(filepath.Join(evidence, deploy.PrefixPropose))
	// This comes before opening, since SQLite deletes the log that it finds beside an empty database.
	info, err := os.Stat(path)
	switch {
	case used && errors.Is(err, fs.ErrNotExist):
		return nil, lostRecords(path, "missing")
	case used && err == nil && info.Size() == 0:
		return nil, lostRecords(path, "empty")
	}
	records, err := sqlite.Open(path, sqlite.WithClock(now))
	if err != nil || !planned {
		return records, err
	}
	empty, err := records.Empty(ctx)
	if empty {
		err = lostRecords(path, "empty")
	}
	if err != nil {
		return nil, errors.Join(err, records.Close())
	}
	return records, nil
}

// hasFiles reports whether there is a file below dir, besides those that a store or a file manager keeps for itself.
func hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir) // A folder that cannot be read is for the store to report.
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return !strings.HasPrefix(entry.Name(), ".") && (!entry.IsDir() || hasFiles(filepath.Join(dir, entry.Name())))
	})
}

func lostRecords(path, how string) error {
	return refusal.New(refusal.DataLost, "%s is %s, although the folder holds the evidence of earlier work. "+
		"Without its records, Rehearsal does not know what was approved or bought, and could buy it again.", path, how).
		Then("Restore it from a backup, with %s-wal if the backup has one. To go on without it, run: rehearsal recover --new-records", recordsFile)
}

// A folderSigner signs with the data folder's key. It makes that on first use, but refuses if the folder has signed before and
// lost it.
type folderSigner struct {
	sign.Signer
	path    string
	records *sqlite.Store
}

func newFolderSigner(dir string, records *sqlite.Store) *folderSigner {
	path := filepath.Join(dir, keyFile)
	return &folderSigner{Signer: sign.File(path), path: path, records: records}
}

// check refuses if the key is lost. Receipts are signed only after a brief, so briefs tell whether anything was.
func (s *folderSigner) check(ctx context.Context) error {
	if exists(s.path) {
		return nil
	}
	signed, err := s.records.Has(ctx, decision.DocumentCollection)
	// Another process may have made the key, and signed with it, since the first look.
	if err != nil || !signed || exists(s.path) {
		return err
	}
	return refusal.New(refusal.DataLost, "The signing key, %s, is missing from a data folder that has signed briefs, so nothing more can be signed.", keyFile).
		Then("Restore it from a backup. To go on with a new key, which whoever trusts the old one will need, run: rehearsal recover --new-key")
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func (s *folderSigner) Public(ctx context.Context) (sign.PublicKey, error) {
	if err := s.check(ctx); err != nil {
		return nil, err
	}
	return s.Signer.Public(ctx)
}

func (s *folderSigner) Sign(ctx context.Context, message []byte) ([]byte, error) {
	if err := s.check(ctx); err != nil {
		return nil, err
	}
	return s.Signer.Sign(ctx, message)
}

// CheckKey returns a [refusal.DataLost] if the folder has lost its signing key. What needs no signature still works.
func (h *Home) CheckKey(ctx context.Context) error { return h.signer.check(ctx) }

// NewRecords lets a folder that has lost its records go on with none. It reports
// whether they were lost, and otherwise changes nothing. It deletes nothing.
func NewRecords(ctx context.Context, dir string, now time.Time) (lost bool, err error) {
	records, err := openRecords(ctx, dir, time.Now)
	if err == nil {
		return false, records.Close()
	}
	if !refusal.Is(err, refusal.DataLost) {
		return false, err
	}
	path, stamp := filepath.Join(dir, recordsFile), now.UTC().Format("20060102T150405Z")
	// A log that has lost its database may hold the latest records, and SQLite would delete it.
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		if err := os.Rename(path+"-wal", path+"-wal.lost-"+stamp); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return false, fmt.Errorf("set the old log aside: %w", err)
		}
	}
	if records, err = sqlite.Open(path); err != nil {
		return false, err
	}
	// This record says when the loss was accepted, and keeps the database from being empty.
	accepted := store.Record{Key: store.Key{Org: "*", Collection: "new-starts/1", ID: stamp}}
	return true, errors.Join(records.Commit(ctx, nil, []store.Write{{Record: accepted}}), records.Close())
}

// NewKey gives a folder that has lost its signing key a new one, and returns it. Any other folder is left as it is, and gets nil.
func (h *Home) NewKey(ctx context.Context) (sign.PublicKey, error) {
	if err := h.CheckKey(ctx); !refusal.Is(err, refusal.DataLost) {
		return nil, err
	}
	return h.signer.Signer.Public(ctx)
}
