package evidence

import (
	"context"
	"errors"
	"path"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// Progress is how far a run has come.
type Progress struct {
	Stage string `json:"stage" enum:"planning,simulating,reporting"`
	// Verified counts the worlds that are done, out of Cells.
	Verified int `json:"verified"`
	Cells    int `json:"cells"`
}

// Progress is worked out from the files that the tasks have stored, so they need not report it.
func (r Run) Progress(ctx context.Context) (Progress, error) {
	shards, err := r.Shards(ctx)
	if errors.Is(err, store.ErrNotFound) {
		return Progress{Stage: "planning"}, nil
	}
	if err != nil {
		return Progress{}, err
	}
	verified, err := r.sizes(ctx, deploy.PrefixVerify)
	if err != nil {
		return Progress{}, err
	}
	p := Progress{Stage: "simulating"}
	for i, shard := range shards {
		p.Cells = shard.To
		if _, done := verified[ShardName(i)]; done {
			p.Verified += shard.To - shard.From
		}
	}
	if p.Verified == p.Cells {
		p.Stage = "reporting"
	}
	return p, nil
}

// Size returns the bytes in one of the run's files, or 0 if it is not stored.
func (r Run) Size(ctx context.Context, f File) (int64, error) {
	sizes, err := r.sizes(ctx, f.writer)
	return sizes[f.name], err
}

func (r Run) sizes(ctx context.Context, writer string) (map[string]int64, error) {
	listed, err := r.Store.List(ctx, store.Object{Writer: writer, Org: r.Org, Name: "runs/" + r.ID})
	sizes := make(map[string]int64, len(listed))
	for _, o := range listed {
		sizes[path.Base(o.Name)] = o.Size
	}
	return sizes, err
}
