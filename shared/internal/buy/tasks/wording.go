package tasks

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// writeWorded stores a file that has sentences, and returns what is then stored.
//
// A run may be resumed by a release that words it differently. The file that is
// already there then stands, provided that its facts are the same. reword returns
// data with the sentences of that file.
func writeWorded(ctx context.Context, r evidence.Run, g *doc.Grid, f evidence.File, data []byte, reword func(stored []byte) ([]byte, error)) ([]byte, error) {
	refused := r.Write(ctx, f, data)
	if !errors.Is(refused, store.ErrDifferent) || g.Snapshot.Version() == doc.FirstVersion {
		return data, refused
	}
	stored, err := r.Read(ctx, f)
	if err != nil {
		return nil, err
	}
	if same, err := reword(stored); err != nil || !bytes.Equal(same, stored) {
		return nil, refused
	}
	return stored, nil
}

// rewordCells returns a shard's verdict with the sentences of a stored one.
func rewordCells(verdict, stored []byte) ([]byte, error) {
	lines, storedLines := slices.Collect(bytes.Lines(verdict)), slices.Collect(bytes.Lines(stored))
	for i := 1; i < min(len(lines), len(storedLines)); i++ { // The first line is no cell.
		var cell, storedCell doc.Cell
		err := errors.Join(canon.Unmarshal(lines[i], &cell), canon.Unmarshal(storedLines[i], &storedCell))
		if err != nil {
			return nil, err
		}
		cell.TakeWording(&storedCell)
		if lines[i], err = cell.Line(); err != nil {
			return nil, err
		}
	}
	return slices.Concat(lines...), nil
}
