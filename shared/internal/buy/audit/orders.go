package audit

import (
	"io/fs"
	"path"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// orderSheets holds the bundle's order sheets to the accepted plan, cell by cell.
func (a *bundleAudit) orderSheets(g *doc.Grid, signed *brief.Signed) {
	// The first version's bundles were written without sheets, and a brief that was put beside its run has none.
	if !a.has(bundle.OrdersDir) && (g.Snapshot.Version() == doc.FirstVersion || !a.has(bundle.PageFile)) {
		return
	}
	if !a.has(bundle.OrdersDir) && !signed.RevokedAt.IsZero() {
		return
	}
	before, checked := a.problems.Len(), 0
	var elsewhere []*orders.Sheet
	for _, sheet := range orders.Of(g.Snapshot, g.Plans[g.PlanIndex(signed.Results.ID)]).Sheets() {
		name := path.Join(bundle.OrdersDir, sheet.Path)
		if !a.has(name) {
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
	for _, name := range a.unopenedSheets() {
		data, ok := a.read(name)
		n := slices.IndexFunc(elsewhere, func(sheet *orders.Sheet) bool {
			_, err := sheet.Check(data)
			return err == nil && path.Dir(name) == path.Dir(path.Join(bundle.OrdersDir, sheet.Path))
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
			a.fault(path.Join(bundle.OrdersDir, sheet.Path), 0, "The file is missing")
		}
	}
	if a.problems.Len() == before {
		a.checked("%s: every line, quantity, price and limit is the accepted plan's.", words.Count(checked, "order sheet"))
	}
}

// unopenedSheets returns the CSV files among the order sheets that have not been read, other than hidden ones.
func (a *bundleAudit) unopenedSheets() []string {
	sheets, _ := fs.Glob(a.files, path.Join(bundle.OrdersDir, "*.csv")) // The patterns are well formed.
	uploads, _ := fs.Glob(a.files, path.Join(bundle.OrdersDir, orders.UploadFolder, "*.csv"))
	return slices.DeleteFunc(append(sheets, uploads...), func(name string) bool { return a.opened[name] || path.Base(name)[0] == '.' })
}
