package audit

import (
	"bytes"
	"errors"
	"reflect"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// receipts checks what became of a brief, if the bundle says. signed is nil if it has no brief that holds, and then any receipts are already a fault.
func (a *bundleAudit) receipts(signed *brief.Signed) {
	names := []string{receipt.JournalFile, receipt.HeadFile, receipt.File, doc.SnapshotFile}
	switch {
	case a.problems.Len() > 0:
		return
	case !slices.ContainsFunc(names[:3], a.files.Has):
		if signed != nil {
			a.notChecked("Whether the plan was applied: the bundle has no receipts.")
		}
		return
	}
	files := map[string][]byte{}
	for _, name := range names {
		var ok bool
		if files[name], ok = a.read(name); !ok {
			return
		}
	}
	basis, err := receipt.NewBasis(signed, files[doc.SnapshotFile])
	if err != nil {
		a.fault(receipt.File, 1, "It has no basis: %v", err)
		return
	}
	receipts, err := receipt.Read(basis, files[receipt.JournalFile])
	if wrong, ok := errors.AsType[*receipt.LineError](err); ok {
		a.fault(receipt.JournalFile, wrong.Line, "The purchase's journal fails: %v", wrong.Err)
		return
	}
	if err := receipts.CheckHead(files[receipt.HeadFile], signed.Key); err != nil {
		a.fault(receipt.HeadFile, 1, "The purchase's signed head fails: %v", err)
		return
	}
	asSigned, err := receipts.AsSigned(files[receipt.HeadFile])
	if err != nil {
		a.fault(receipt.HeadFile, 1, "The purchase's signed head fails: %v", err)
		return
	}
	if !reflect.DeepEqual(asSigned, receipts) {
		a.reworded = append(a.reworded, receipt.File)
	}
	if again, err := canon.Marshal(asSigned); err != nil || !bytes.Equal(again, files[receipt.File]) {
		a.fault(receipt.File, 1, "These are not the receipts that the journal gives: %s", difference(files[receipt.File], again))
		return
	}
	a.Purchase = receipts.Says
	a.checked("The purchase: its journal begins at the brief, keeps to the plan, and has its head signed by the brief's key.")
	a.checked("%s, worked out again from that journal. %s", words.Count(len(receipts.Receipts), "receipt"), receipts.Says)
	a.notChecked("That the merchants answered as the purchase's journal says: they sign nothing.")
}
