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

// Progress looks at what the tasks have stored, so that they need report nothing.
func (r Run) Progress(ctx context.Context) (Progress, error) {
	shards, err := r.Shards(ctx)
	if errors.Is(err, store.ErrNotFound) {
		return Progress{Stage: "planning"}, nil
	}
	if err != nil {
		return Progress{}, err
	}
	verdicts, err := r.sizes(ctx, deploy.PrefixVerify)
	if err != nil {
		return Progress{}, err
	}
	p := Progress{Stage: "simulating"}
	for i, shard := range shards {
		p.Cells = shard.To
		if _, done := verdicts[ShardName(i)]; done {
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

// sizes returns the size of each file that a writer has stored for the run.
func (r Run) sizes(ctx context.Context, writer string) (map[string]int64, error) {
	listed, err := r.Store.List(ctx, store.Object{Writer: writer, Org: r.Org, Name: "runs/" + r.ID})
	sizes := make(map[string]int64, len(listed))
	for _, o := range listed {
		sizes[path.Base(o.Name)] = o.Size
	}
	return sizes, err
}
