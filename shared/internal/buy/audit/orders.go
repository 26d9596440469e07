package audit

import (
	"path"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *bundleAudit) orderSheets(g *doc.Grid, signed *brief.Signed) {
	// The first version's bundles were written without sheets, and a brief that was put beside its run has none.
	if !a.files.Has(export.OrdersDir) && (g.Snapshot.Version() == doc.FirstVersion || !a.files.Has(export.PageFile)) {
		return
	}
	if !a.files.Has(export.OrdersDir) && !signed.RevokedAt.IsZero() {
		return
	}
	before, checked := a.problems.Len(), 0
	var elsewhere []*orders.Sheet
	for _, sheet := range orders.Of(g.Snapshot, g.Plans[g.PlanIndex(signed.Results.ID)]).Sheets() {
		name := path.Join(export.OrdersDir, sheet.Path)
		if !a.files.Has(name) {
			elsewhere = append(elsewhere, sheet)
		} else if data, ok := a.read(name); ok {
			checked++
			if line, err := sheet.Check(data); err != nil {
				a.fault(name, line, "The order sheet is not that of the accepted plan: %v", err)
			}
		}
	}
	// Unzipping may respell a name such as Süd.csv, so any other CSV file may be a sheet that is still
	// to be found. If it is not, it is a fault: somebody might order from it.
	for _, name := range a.unreadSheets() {
		data, ok := a.read(name)
		n := slices.IndexFunc(elsewhere, func(sheet *orders.Sheet) bool {
			_, err := sheet.Check(data)
			return err == nil && path.Dir(name) == path.Dir(path.Join(export.OrdersDir, sheet.Path))
		})
		if n >= 0 {
			checked, elsewhere = checked+1, slices.Delete(elsewhere, n, n+1)
		} else if ok {
			a.fault(name, 1, "The accepted plan has no such order sheet")
		}
	}
	for _, sheet := range elsewhere {
		// A file to upload only repeats a sheet, and the release that wrote the bundle may not have known that distributor.
		if path.Dir(sheet.Path) != orders.UploadFolder {
			a.fault(path.Join(export.OrdersDir, sheet.Path), 0, "The file is missing")
		}
	}
	if a.problems.Len() == before {
		a.checked("%s: every line, quantity, price and limit is the accepted plan's.", words.Count(checked, "order sheet"))
	}
}

func (a *bundleAudit) unreadSheets() []string {
	unread := a.files.Unread(export.OrdersDir, path.Join(export.OrdersDir, orders.UploadFolder))
	return slices.DeleteFunc(unread, func(name string) bool { return path.Ext(name) != ".csv" })
}
