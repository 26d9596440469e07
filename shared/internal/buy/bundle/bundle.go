// Package bundle writes a run's evidence as files that can be checked anywhere.
package bundle

import (
	"context"
	"io"
	"path"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// The folders of journals.
const (
	JournalsDir = "journals"
	ProbesDir   = "probes"
)

// BriefFile is the file that makes a bundle a signed one.
const BriefFile = "brief.json"

// PageFile is the brief as a printable page.
const PageFile = "brief.html"

// RevokedFile marks a bundle that was written after an approval was revoked.
const RevokedFile = "REVOKED.txt"

// OrdersDir is the folder of the accepted plan's order sheets.
const OrdersDir = "orders"

// A File is a small file of a bundle.
type File struct {
	Name string
	Data []byte
}

// SignedFiles returns the files that a brief adds to a bundle: itself, its page,
// the three that openssl needs, and a notice if it has been revoked.
func SignedFiles(b *brief.Signed) ([]File, error) {
	page, err := b.HTML()
	files := []File{
		{BriefFile, b.JSON}, {PageFile, page},
		{"brief.signed", b.Payload}, {"brief.sig", b.DER}, {"signer.pem", b.Key.PEM()},
	}
	if !b.RevokedAt.IsZero() {
		files = append(files, File{RevokedFile, []byte(b.RevocationNotice() + "\n")})
	}
	return files, err
}

// A Sink takes files one after another. Each is finished by the next Create.
type Sink interface {
	Create(name string) (io.Writer, error)
}

// Write writes the evidence of a run, with its brief and order sheets if it has a brief. A revoked one gets no sheets.
// Journals that have changed since the report are written as they now are,
// unless the bundle is signed: then that is a refusal.
func Write(ctx context.Context, f *evidence.Finished, signed *brief.Signed, to Sink) error {
	var files []File
	if signed != nil {
		var err error
		if files, err = SignedFiles(signed); err != nil {
			return err
		}
	}
	files = append(files, File{doc.ReportFile, f.Stored})
	for i, stored := range [...]evidence.File{evidence.Snapshot, evidence.Plans, evidence.Conditions} {
		data, err := f.Document(ctx, stored)
		if err != nil {
			return err
		}
		files = append(files, File{[...]string{doc.SnapshotFile, doc.PlansFile, doc.ConditionsFile}[i], data})
	}
	for _, file := range files {
		if err := put(to, file); err != nil {
			return err
		}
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

func writeOrders(ctx context.Context, f *evidence.Finished, signed *brief.Signed, to Sink) error {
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
func WriteSheets(list *orders.BuyingList, dir string, to Sink) error {
	for _, sheet := range list.Sheets() {
		if err := put(to, File{path.Join(dir, sheet.Path), sheet.CSV()}); err != nil {
			return err
		}
	}
	return nil
}

func put(to Sink, file File) error {
	w, err := to.Create(file.Name)
	if err == nil {
		_, err = w.Write(file.Data)
	}
	return err
}

func writeCells(ctx context.Context, f *evidence.Finished, index []evidence.Entry, probes bool, to Sink) error {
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

func writeJournals(ctx context.Context, f *evidence.Finished, index []evidence.Entry, signed bool, to Sink) error {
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
		if err := put(to, File{path.Join(dir, evidence.ShardName(n)), data}); err != nil {
			return err
		}
	}
	return nil
}
