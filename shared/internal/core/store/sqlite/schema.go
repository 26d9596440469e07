package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/cenkalti/backoff/v5"
	driver "modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// schemaVersion is kept in the file's user_version, which is 0 in a new one.
const schemaVersion = 1

const schema = `
CREATE TABLE records (
	org        TEXT NOT NULL,
	collection TEXT NOT NULL,
	id         TEXT NOT NULL,
	tag        TEXT NOT NULL,
	expires    INTEGER, -- Unix milliseconds; NULL is never
	value      BLOB,
	PRIMARY KEY (org, collection, id)
) STRICT;
PRAGMA user_version = 1;`

// prepare checks the schema's version, or creates the schema in a new file.
// It waits out other processes itself, because SQLite ignores the busy timeout
// when two of them switch a file to write-ahead logging at once.
func prepare(ctx context.Context, db *sql.DB) error {
	_, err := backoff.Retry(ctx, func() (any, error) {
		err := createSchema(ctx, db)
		if !isBusy(err) {
			err = backoff.Permanent(err)
		}
		return nil, err
	}, backoff.WithBackOff(backoff.NewConstantBackOff(5*time.Millisecond)), backoff.WithMaxElapsedTime(busyTimeout))
	return err
}

func createSchema(ctx context.Context, db *sql.DB) error {
	if ready, err := hasSchema(ctx, db); ready || err != nil {
		return err
	}
	if _, err := db.ExecContext(ctx, "PRAGMA journal_mode = WAL"); err != nil {
		return err
	}
	return transact(ctx, db, func(tx *sql.Tx) error {
		// Another process may have come first.
		if ready, err := hasSchema(ctx, tx); ready || err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, schema)
		return err
	})
}

func hasSchema(ctx context.Context, from querier) (bool, error) {
	var version int
	if err := from.QueryRowContext(ctx, "PRAGMA user_version").Scan(&version); err != nil {
		return false, err
	}
	if version != 0 && version != schemaVersion {
		return false, fmt.Errorf("its schema is version %d, and this release reads version %d; upgrade Rehearsal", version, schemaVersion)
	}
	return version == schemaVersion, nil
}

func isBusy(err error) bool {
	const primaryCode = 0xff
	e, ok := errors.AsType[*driver.Error](err)
	return ok && e.Code()&primaryCode == codes.SQLITE_BUSY
}
