// Package evidence names the files that a run stores, and reads them back against their hashes.
package evidence

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// The stored formats.
const (
	ManifestFormat = "rehearsal.manifest/1"
	ShardsFormat   = "rehearsal.shards/1"
	CellsFormat    = "rehearsal.verdict/1"
	IndexFormat    = "rehearsal.index/1"
)

// A Run is the evidence of one run.
type Run struct {
	Store   store.Evidence
	Org, ID string
}

// A File is one of a run's objects.
type File struct{ writer, name string }

// A run's files, but for those that each shard has.
var (
	Snapshot   = File{deploy.PrefixFreeze, doc.SnapshotFile}
	Manifests  = File{deploy.PrefixFreeze, "manifest.json"}
	Suggested  = File{deploy.PrefixFreeze, "guests.json"} // plans from a model or an assistant, if any
	Proposed   = File{deploy.PrefixPropose, doc.PlansFile}
	Plans      = File{deploy.PrefixSeal, doc.PlansFile}
	Conditions = File{deploy.PrefixSeal, doc.ConditionsFile}
	ShardList  = File{deploy.PrefixSeal, "shards.json"}
	// Cells holds every cell's line, the probes' last.
	Cells   = File{deploy.PrefixReport, doc.CellsFile}
	Indexes = File{deploy.PrefixReport, "index.json"}
	Report  = File{deploy.PrefixReport, doc.ReportFile}
)

// Journals is the file of a shard's journals.
func Journals(shard int) File { return File{deploy.PrefixSimulate, ShardName(shard)} }

// ShardCells is the verifier's result for a shard: a line with a [CellsHeader], and then a line for each cell.
func ShardCells(shard int) File { return File{deploy.PrefixVerify, ShardName(shard)} }

// ShardName returns the name of a shard's files.
func ShardName(shard int) string { return fmt.Sprintf("%04d.jsonl", shard) }

func (f File) String() string { return f.writer + "/" + f.name }

// Object returns where a file is stored.
func (r Run) Object(f File) store.Object {
	return store.Object{Writer: f.writer, Org: r.Org, Name: "runs/" + r.ID + "/" + f.name}
}

// Read returns a file.
func (r Run) Read(ctx context.Context, f File) ([]byte, error) {
	data, err := store.ReadAll(ctx, r.Store, r.Object(f))
	if err != nil {
		return nil, fmt.Errorf("read %s of run %s: %w", f, r.ID, err)
	}
	return data, nil
}

// Write stores a file.
func (r Run) Write(ctx context.Context, f File, data []byte) error {
	if err := store.PutBytes(ctx, r.Store, r.Object(f), data); err != nil {
		return fmt.Errorf("store %s of run %s: %w", f, r.ID, err)
	}
	return nil
}

// WriteJSON stores a document in canonical form, and returns its hash.
func (r Run) WriteJSON(ctx context.Context, f File, v any) (canon.Hash, error) {
	data, err := canon.Marshal(v)
	if err != nil {
		return "", err
	}
	return canon.Sum(data), r.Write(ctx, f, data)
}

// A Manifest is what a run has besides its snapshot: real times and places,
// which would otherwise make every snapshot differ.
type Manifest struct {
	Format string     `json:"format"`
	Origin doc.Origin `json:"origin"`
	// Submission and Recipe are the service's own data: how to rehearse the run again, and how to build its source again.
	Submission jsontext.Value `json:"submission"`
	Recipe     jsontext.Value `json:"recipe"`
}

// Shards lists a run's shards.
type Shards struct {
	Format string      `json:"format"`
	Shards []doc.Shard `json:"shards"`
}

// A CellsHeader names the journals that a shard's cells were measured from.
type CellsHeader struct {
	Format   string     `json:"format"`
	Journals canon.Hash `json:"journals"`
	Size     int64      `json:"size"`
}

// An Index says where each shard's cells are, and the hashes of their journals.
type Index struct {
	Format string  `json:"format"`
	Shards []Entry `json:"shards"`
}

// An Entry indexes one shard.
type Entry struct {
	doc.Shard
	Probes bool `json:"probes,omitzero"`
	// Offset and Length place its lines in [Cells], and Lines is their hash.
	Offset int64      `json:"offset"`
	Length int64      `json:"length"`
	Lines  canon.Hash `json:"lines"`
	// Journals and Size are of its journals' file.
	Journals canon.Hash `json:"journals"`
	Size     int64      `json:"size"`
}

// An Ending is what a finished run's record keeps: the hashes that its evidence must match, and enough to list it.
type Ending struct {
	Report      canon.Hash     `json:"report"`
	Index       canon.Hash     `json:"index"`
	Complete    bool           `json:"complete"`
	Answer      string         `json:"answer"`
	Recommended string         `json:"recommended,omitzero"`
	Spend       money.Amount   `json:"spend,omitzero"`
	Currency    money.Currency `json:"currency"`
	ExpiresAt   time.Time      `json:"expires_at"`
	// Outline is absent from a run of an earlier release, or with very many plans. Its report has the same facts.
	Outline *Outline `json:"outline,omitzero" hidden:"true"`
}

// PlanExpiry returns the key of the record that expires with a plan.
// Only a plan that expires before its run does has one.
func (r Run) PlanExpiry(plan canon.Hash) store.Key {
	return store.Key{Org: r.Org, Collection: "expiries", ID: r.ID + "/" + string(plan)}
}

// Manifest reads the run's manifest.
func (r Run) Manifest(ctx context.Context) (Manifest, error) {
	return decode[Manifest](ctx, r, Manifests, ManifestFormat)
}

// Shards reads the run's list of shards.
func (r Run) Shards(ctx context.Context) ([]doc.Shard, error) {
	list, err := decode[Shards](ctx, r, ShardList, ShardsFormat)
	return list.Shards, err
}

func decode[T any](ctx context.Context, r Run, f File, format string) (v T, err error) {
	data, err := r.Read(ctx, f)
	if err != nil {
		return v, err
	}
	if err := canon.Decode(data, format, &v); err != nil {
		return v, r.damaged(f, err)
	}
	return v, nil
}

// Grid reads the documents that fix the run's cells.
func (r Run) Grid(ctx context.Context) (*doc.Grid, error) {
	var docs [3][]byte
	for i, f := range [...]File{Snapshot, Plans, Conditions} {
		var err error
		if docs[i], err = r.Read(ctx, f); err != nil {
			return nil, err
		}
	}
	g, err := doc.ReadGrid(docs[0], docs[1], docs[2])
	if wrong, ok := errors.AsType[*doc.FileError](err); ok {
		return nil, r.damaged(File{deploy.PrefixSeal, wrong.File}, wrong.Err)
	}
	return g, err
}

// A Cache keeps the grids of the last few runs, which every shard and every
// page of cells would otherwise decode again. The zero Cache is ready to use.
type Cache struct {
	mu     sync.Mutex
	recent []*cached
}

type cached struct {
	org, id string
	mu      sync.Mutex
	grid    *doc.Grid
}

const cachedRuns = 3

// Grid is [Run.Grid], cached. The caller must not change the grid.
func (c *Cache) Grid(ctx context.Context, r Run) (*doc.Grid, error) {
	entry := c.entry(r)
	entry.mu.Lock()
	defer entry.mu.Unlock()
	var err error
	if entry.grid == nil {
		entry.grid, err = r.Grid(ctx)
	}
	return entry.grid, err
}

func (c *Cache) entry(r Run) *cached {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := &cached{org: r.Org, id: r.ID}
	if i := slices.IndexFunc(c.recent, func(e *cached) bool { return e.org == r.Org && e.id == r.ID }); i >= 0 {
		entry = c.recent[i]
		c.recent = slices.Delete(c.recent, i, i+1)
	}
	c.recent = slices.Insert(c.recent[:min(len(c.recent), cachedRuns-1)], 0, entry)
	return entry
}
