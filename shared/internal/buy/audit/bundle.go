package audit

import (
	"bytes"
	"errors"
	"io/fs"
	"path"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/buy/seal"
	"github.com/rehearsal/rehearsal/shared/internal/core/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A bundleAudit follows the chain of trust: the brief names the report, the
// report names the documents and the cells, and each cell names its journal.
type bundleAudit struct {
	audit
	files *bundle.Reader
	// reworded names the files whose facts hold, and whose sentences are not those that this release writes.
	reworded []string
	// answer is the report's answer as this release words it, if the bundle words it otherwise.
	answer string
}

// Bundle checks a bundle by replaying its journals and working out its cells
// and its report again.
func Bundle(given fs.FS, o Options) (Verification, error) {
	files := bundle.NewReader(given, 2*seal.MaxJournalBytes, doc.SnapshotFile, doc.ReportFile, doc.CellsFile)
	if files == nil {
		return Verification{}, notABundle(given)
	}
	a := &bundleAudit{audit: audit{Options: o}, files: files}
	a.Kind = "bundle"
	signed := a.brief()
	if stated, stored := a.report(signed); stated != nil {
		if g := a.grid(stated); g != nil {
			a.replay(g, stated, stored, signed)
		}
	}
	a.receipts(signed)
	if a.problems.Len() == 0 {
		a.wording(signed)
		a.unknownFiles()
		a.notChecked("That the snapshot is true to the catalogs that it was read from, which a bundle does not hold.")
	}
	return a.finish()
}

func (a *bundleAudit) read(name string) ([]byte, bool) {
	data, err := a.files.Read(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		a.fault(name, 0, "The file is missing")
	case errors.Is(err, bundle.ErrTooLarge):
		a.fault(name, 0, "The file is larger than a bundle can be")
	case err != nil:
		a.fault(name, 0, "The file cannot be read: %v", err)
	}
	return data, err == nil
}

// unsigned checks a bundle that has no brief. It fails if it has any file that only comes with one.
func (a *bundleAudit) unsigned() {
	signs := []string{
		export.PageFile, "brief.sig", "brief.signed", "signer.pem", export.RevokedFile, export.OrdersDir,
		receipt.JournalFile, receipt.HeadFile, receipt.File,
	}
	signs = slices.DeleteFunc(signs, func(name string) bool { return !a.files.Has(name) })
	switch {
	case len(signs) > 0:
		a.problems.Add(refusal.Place{File: export.BriefFile}, "The signed brief has been removed: the bundle has "+words.List(signs)+", which only a signed one has.",
			"Ask for the zip as it was downloaded. If you added those to an unsigned bundle yourself, move them out.")
	case a.Key != nil:
		a.fault(export.BriefFile, 0, "A signer is expected, and the bundle has no brief")
	}
	a.notChecked("Who made it: it has no signed brief, so this shows that it is consistent, and not where it came from.")
}

// brief checks the brief and the files that repeat it, if there are any.
func (a *bundleAudit) brief() *brief.Signed {
	if !a.files.Has(export.BriefFile) {
		a.unsigned()
		return nil
	}
	data, ok := a.read(export.BriefFile)
	if !ok {
		return nil
	}
	signed := a.signature(export.BriefFile, 1, data)
	if signed == nil {
		return nil
	}
	files, err := export.SignedFiles(signed)
	if err != nil {
		a.fault(export.BriefFile, 1, "The brief cannot be shown as a page: %v", err)
		return signed
	}
	if a.files.Has(export.RevokedFile) && signed.RevokedAt.IsZero() {
		a.fault(export.RevokedFile, 0, "The bundle was marked as revoked, and that mark has been removed from its brief")
	}
	// Somebody may put a brief beside the folder of its run. It is then not compared byte for byte, since saving may have added a newline.
	if !slices.ContainsFunc(files[1:], func(f bundle.File) bool { return a.files.Has(f.Name) }) {
		return signed
	}
	for _, want := range files {
		if got, ok := a.read(want.Name); ok && !bytes.Equal(got, want.Data) {
			a.fault(want.Name, firstDifference(got, want.Data), "The file is not the one that goes with the signed brief")
		}
	}
	return signed
}

func (a *bundleAudit) report(signed *brief.Signed) (*doc.Report, []byte) {
	stored, ok := a.read(doc.ReportFile)
	if !ok {
		return nil, nil
	}
	if signed != nil && canon.Sum(stored) != signed.ReportHash {
		a.fault(doc.ReportFile, 1, "Its hash is %s, and the signed brief is for report %s", canon.Sum(stored), signed.ReportHash)
	}
	var stated doc.Report
	if err := canon.Decode(stored, doc.ReportFormat, &stated); err != nil {
		a.fault(doc.ReportFile, 1, "It cannot be read: %v", err)
		return nil, nil
	}
	if signed == nil {
		a.Run, a.Title, a.ExpiresAt = stated.Run, stated.Request.Title, stated.ExpiresAt
	}
	return &stated, stored
}

// grid reads the documents that fix the cells, and derives the conditions again.
func (a *bundleAudit) grid(stated *doc.Report) *doc.Grid {
	var docs [3][]byte
	before := a.problems.Len()
	for i, name := range [...]string{doc.SnapshotFile, doc.PlansFile, doc.ConditionsFile} {
		want := [...]canon.Hash{stated.SnapshotHash, stated.PlansHash, stated.ConditionsHash}[i]
		var ok bool
		if docs[i], ok = a.read(name); ok && canon.Sum(docs[i]) != want {
			a.fault(name, 1, "Its hash is %s, and %s gives %s", canon.Sum(docs[i]), doc.ReportFile, want)
		}
	}
	if a.problems.Len() > before {
		return nil
	}
	g, err := doc.ReadGrid(docs[0], docs[1], docs[2])
	if wrong, ok := errors.AsType[*doc.FileError](err); ok {
		a.fault(wrong.File, 1, "It is not valid: %v", wrong.Err)
		return nil
	}
	request := &g.Snapshot.Request
	if g.Stress != request.Stress && (g.Stress != 0 || !request.StressByDefault) || g.Len() > seal.MaxCells ||
		!slices.EqualFunc(g.Conditions, seal.Conditions(g.Snapshot, g.Plans, g.Stress), func(got, want doc.Condition) bool {
			return got.ID == want.ID && got.Role == want.Role && got.Plan == "" && slices.Equal(got.Disruptions, want.Disruptions)
		}) {
		a.fault(doc.ConditionsFile, 1, "These are not the conditions that the request and the plans call for")
		return nil
	}
	for _, name := range request.Plans {
		if g.PlanIndex(name) < 0 {
			a.fault(doc.PlansFile, 1, "The request asks for plan %s, which is missing", name)
		}
	}
	a.checked("The snapshot, the plans and the conditions: they are the report's, and no condition is left out.")
	return g
}

func (a *bundleAudit) replay(g *doc.Grid, stated *doc.Report, stored []byte, signed *brief.Signed) {
	builder, before := report.New(g), a.problems.Len()
	a.section(g, builder, doc.Shard{To: g.Counted()}, export.JournalsDir, doc.CellsFile, stated.CellsHash)
	if a.problems.Len() == before && (len(g.Probes) > 0 || a.files.Has(doc.ProbesFile)) {
		a.section(g, builder, doc.Shard{From: g.Counted(), To: g.Len()}, export.ProbesDir, doc.ProbesFile, stated.ProbesHash)
	}
	if a.problems.Len() > before {
		return
	}
	a.checked("%s: each is replayed, and gives the cell that is recorded for it.", words.Count(g.Len(), "journal"))
	made, again, err := builder.Finish(stated.Origin)
	if err == nil && !bytes.Equal(again, stored) && g.Snapshot.Version() != doc.FirstVersion {
		a.reworded = append(a.reworded, doc.ReportFile)
		if made.Answer != stated.Answer {
			a.answer = made.Answer
		}
		again, err = made.Reworded(stored)
	}
	if err != nil || !bytes.Equal(again, stored) {
		a.fault(doc.ReportFile, 1, "It is not the report that the cells give: %s", difference(stored, again))
		return
	}
	if slices.Contains(a.reworded, doc.ReportFile) {
		a.checked("The report: worked out again from those cells, it has the same facts.")
	} else {
		a.checked("The report: worked out again from those cells, it is the same byte for byte.")
	}
	if signed != nil {
		a.acceptance(g, made, canon.Sum(stored), signed)
	}
}

// acceptance compares a brief with the report that has been worked out again.
func (a *bundleAudit) acceptance(g *doc.Grid, made *doc.Report, reportHash canon.Hash, signed *brief.Signed) {
	if signed.Version != made.Version {
		a.fault(export.BriefFile, 1, "Its version is not that of %s", doc.SnapshotFile)
		return
	}
	accepted := made.Plan(signed.Results.ID)
	if accepted == nil || !accepted.Qualifies {
		a.fault(export.BriefFile, 1, "It accepts plan %s, which does not qualify", signed.Results.ID)
		return
	}
	got, gotErr := canon.Marshal(signed.Findings)
	want, wantErr := canon.Marshal(brief.FindingsOf(made, reportHash, accepted))
	if gotErr != nil || wantErr != nil || !bytes.Equal(got, want) {
		a.fault(export.BriefFile, 1, "It does not say what the report says: %s", difference(got, want))
		return
	}
	a.checked("The brief: its plan qualifies, and its figures are the report's.")
	a.page(g, signed)
	a.orderSheets(g, signed)
}

func (a *bundleAudit) unknownFiles() {
	folders := []string{".", export.JournalsDir, export.ProbesDir}
	if a.Signer != "" {
		folders = append(folders, export.OrdersDir, path.Join(export.OrdersDir, orders.UploadFolder))
	}
	if names := a.files.Unread(folders...); len(names) > 0 {
		a.notChecked("Files that are no part of a bundle: " + words.List(names) + ".")
	}
}
