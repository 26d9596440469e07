// Package evidence knows where a run's documents are kept, and reads them back.
package evidence

import (
	"context"
	"errors"
	"fmt"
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
	VerdictFormat  = "rehearsal.verdict/1"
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
	Guests     = File{deploy.PrefixFreeze, "guests.json"} // only if the run has any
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

// Verdicts is the file of what the verifier made of a shard: a line with a
// [Verdict], and then a line for each cell.
func Verdicts(shard int) File { return File{deploy.PrefixVerify, ShardName(shard)} }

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
	// Submission and Recipe belong to whoever froze the run: they say how to
	// rehearse it again, and how to build its source again.
	Submission jsontext.Value `json:"submission"`
	Recipe     jsontext.Value `json:"recipe"`
}

// Shards is how a run's cells are cut.
type Shards struct {
	Format string      `json:"format"`
	Shards []doc.Shard `json:"shards"`
}

// A Verdict names the journals that a shard's cells were measured from.
type Verdict struct {
	Format   string     `json:"format"`
	Journals canon.Hash `json:"journals"`
	Size     int64      `json:"size"`
}

// An Index says where each shard's cells are, and what they rest on.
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

// An Ending is what a finished run's record keeps: the hashes to which its
// evidence is held, and enough to list it.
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

// Gate returns the key of the record that expires with a plan.
// Only a plan that expires before its run does has one.
func (r Run) Gate(plan canon.Hash) store.Key {
	return store.Key{Org: r.Org, Collection: "expiries", ID: r.ID + "/" + string(plan)}
}

// Manifest reads the run's manifest.
func (r Run) Manifest(ctx context.Context) (Manifest, error) {
	return decode[Manifest](ctx, r, Manifests, ManifestFormat)
}

// Shards reads how the run's cells are cut.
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
