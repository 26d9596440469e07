package home

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/sqlite"
)

// HasRecords reports whether a data folder has records that could be asked.
func HasRecords(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, "records.db"))
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

// RevokedAt is [purchases.RevokedAt] for a data folder that [HasRecords]. Unlike [Open], it starts nothing and makes no key.
func RevokedAt(ctx context.Context, dir string, b *brief.Signed) (at time.Time, issued bool, err error) {
	records, err := sqlite.Open(filepath.Join(dir, "records.db"))
	if err != nil {
		return at, false, err
	}
	at, issued, err = purchases.RevokedAt(ctx, records, "", b)
	return at, issued, errors.Join(err, records.Close())
}
