package audit

import (
	"io/fs"
	"path"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/bundle"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
)

// orderSheets holds the bundle's order sheets to the accepted plan, cell by cell.
func (a *bundleAudit) orderSheets(g *doc.Grid, signed *brief.Signed) {
	// The first version's bundles were written without sheets, and a brief that was put beside its run has none.
	if !a.has(bundle.OrdersDir) && (g.Snapshot.Version() == doc.FirstVersion || !a.has(bundle.PageFile)) {
		return
	}
	before := a.problems.Len()
	sheets := orders.Of(g.Snapshot, g.Plans[g.PlanIndex(signed.Results.ID)]).Sheets()
	for _, sheet := range sheets {
		name := path.Join(bundle.OrdersDir, sheet.Path)
		if data, ok := a.read(name); ok {
			if line, err := sheet.Check(data); err != nil {
				a.fault(name, line, "The order sheet is not that of the accepted plan: %v", err)
			}
		}
	}
	// Somebody might order from a sheet that was slipped in among the true ones.
	for _, pattern := range []string{"/*.csv", "/" + orders.UploadFolder + "/*.csv"} {
		names, _ := fs.Glob(a.files, bundle.OrdersDir+pattern) // The patterns are well formed.
		for _, name := range slices.DeleteFunc(names, func(name string) bool { return a.opened[name] || path.Base(name)[0] == '.' }) {
			a.fault(name, 1, "The accepted plan has no such order sheet")
		}
	}
	if a.problems.Len() == before {
		a.checked("%s: every line, quantity, price and limit is the accepted plan's.", doc.Count(len(sheets), "order sheet"))
	}
}
