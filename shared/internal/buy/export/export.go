// Package export writes a purchase's evidence as a bundle, which package audit can check anywhere.
package export

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// A bundle's files and folders, besides those that package doc names.
const (
	JournalsDir = "journals"
	ProbesDir   = "probes"
	OrdersDir   = "orders"      // the accepted plan's order sheets
	BriefFile   = "brief.json"  // makes the bundle a signed one
	PageFile    = "brief.html"  // the brief as a printable page
	RevokedFile = "REVOKED.txt" // marks a bundle that was written after an approval was revoked
)

// SignedFiles returns the files that a brief adds to a bundle: itself, its page,
// the three that openssl needs, and a notice if it has been revoked.
func SignedFiles(b *brief.Signed) ([]bundle.File, error) {
	page, err := b.HTML()
	files := []bundle.File{
		{Name: BriefFile, Data: b.JSON}, {Name: PageFile, Data: page},
		{Name: "brief.signed", Data: b.Payload}, {Name: "brief.sig", Data: b.DER}, {Name: "signer.pem", Data: b.Key.PEM()},
	}
	if !b.RevokedAt.IsZero() {
		files = append(files, bundle.File{Name: RevokedFile, Data: []byte(b.RevocationNotice() + "\n")})
	}
	return files, err
}

// Write writes the evidence of a run, with its brief and order sheets if it has a brief. A revoked one gets no sheets.
// Journals that have changed since the report are written as they now are,
// unless the bundle is signed: then that is a refusal.
func Write(ctx context.Context, f *evidence.Finished, signed *brief.Signed, to bundle.Sink) error {
	var files []bundle.File
	if signed != nil {
		var err error
		if files, err = SignedFiles(signed); err != nil {
			return err
		}
	}
	files = append(files, bundle.File{Name: doc.ReportFile, Data: f.Stored})
	for _, stored := range [...]evidence.File{evidence.Snapshot, evidence.Plans, evidence.Conditions} {
		data, err := f.Document(ctx, stored)
		if err != nil {
			return err
		}
		files = append(files, bundle.File{Name: path.Base(stored.String()), Data: data})
	}
	if err := bundle.Put(to, files...); err != nil {
		return err
	}
	if signed != nil && signed.RevokedAt.IsZero() {
		if err := writeOrders(ctx, f, signed, to); err != nil {
			return err
		}
	}
	index, err := f.Index(ctx)
	if err != nil {
		return err
	}
	if err := writeCells(ctx, f, index, false, to); err != nil {
		return err
	}
	if f.Report.Coverage.Probes > 0 {
		if err := writeCells(ctx, f, index, true, to); err != nil {
			return err
		}
	}
	return writeJournals(ctx, f, index, signed != nil, to)
}

func writeOrders(ctx context.Context, f *evidence.Finished, signed *brief.Signed, to bundle.Sink) error {
	snapshot, err := f.Document(ctx, evidence.Snapshot)
	if err != nil {
		return err
	}
	basis, err := receipt.NewBasis(signed, snapshot)
	if err != nil {
		return err
	}
	return WriteSheets(orders.Of(basis.Snapshot, basis.Plan), OrdersDir, to)
}

// WriteSheets writes a list's order sheets into a folder of a sink, or at its top if dir is empty.
func WriteSheets(list *orders.BuyingList, dir string, to bundle.Sink) error {
	for _, sheet := range list.Sheets() {
		if err := bundle.Put(to, bundle.File{Name: path.Join(dir, sheet.Path), Data: sheet.CSV()}); err != nil {
			return err
		}
	}
	return nil
}

func writeCells(ctx context.Context, f *evidence.Finished, index []evidence.Entry, probes bool, to bundle.Sink) error {
	name := doc.CellsFile
	if probes {
		name = doc.ProbesFile
	}
	w, err := to.Create(name)
	if err != nil {
		return err
	}
	for _, e := range index {
		if e.Probes != probes {
			continue
		}
		lines, err := f.Lines(ctx, e)
		if err != nil {
			return err
		}
		if _, err := w.Write(lines); err != nil {
			return err
		}
	}
	return nil
}

func writeJournals(ctx context.Context, f *evidence.Finished, index []evidence.Entry, signed bool, to bundle.Sink) error {
	for n, e := range index {
		dir := JournalsDir
		if e.Probes {
			dir = ProbesDir
		}
		data, err := f.Journals(ctx, n, e)
		if refusal.Is(err, refusal.IncompleteEvidence) && !signed {
			// The check of the bundle will say which line is at fault.
			if data, err = f.Read(ctx, evidence.Journals(n)); err != nil {
				continue
			}
		}
		if err != nil {
			return err
		}
		if err := bundle.Put(to, bundle.File{Name: path.Join(dir, evidence.ShardName(n)), Data: data}); err != nil {
			return err
		}
	}
	return nil
}

var unsignedFiles = []string{doc.SnapshotFile, doc.PlansFile, doc.ConditionsFile, doc.ReportFile, doc.CellsFile, doc.ProbesFile, JournalsDir, ProbesDir}

// NewFolder returns a Folder at dir, which must be absent, or hold nothing of a
// bundle's, or hold an earlier bundle with no brief. That one is replaced.
func NewFolder(dir string) (*bundle.Folder, error) {
	const shard = "/[0-9][0-9][0-9][0-9].jsonl"
	folder := &bundle.Folder{Dir: dir, Stale: []string{doc.ProbesFile, JournalsDir + shard, ProbesDir + shard}}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return folder, nil
	}
	if err != nil {
		return nil, refusal.New(refusal.InvalidInput, "%s cannot be used as a folder: %v.", dir, errors.Unwrap(err)).Then("Name a new folder.")
	}
	has := func(name string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
	}
	if has(BriefFile) {
		return nil, refusal.New(refusal.InvalidInput, "%s holds a brief, and is left as it is.", dir).Then("Name a new folder.")
	}
	isBundle := has(doc.SnapshotFile) && has(doc.ConditionsFile) && has(doc.CellsFile)
	if i := slices.IndexFunc(unsignedFiles, has); i >= 0 && !isBundle {
		return nil, refusal.New(refusal.InvalidInput, "%s has a %s that is not part of a bundle, and would be overwritten.", dir, unsignedFiles[i]).Then("Name a new folder.")
	}
	return folder, nil
}
