package audit

import (
	"bytes"
	"slices"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/export"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func (a *bundleAudit) page(g *doc.Grid, signed *brief.Signed) {
	if g.Snapshot.Version() == doc.FirstVersion {
		return
	}
	printed, printedErr := signed.Printed()
	today, todayErr := signed.Render(g.Snapshot, g.Plans[g.PlanIndex(signed.Results.ID)])
	if printedErr != nil || todayErr != nil || !bytes.Equal(printed, today) {
		a.reworded = append(a.reworded, export.PageFile)
	}
}

// wording says what is known of the files that this release would have worded otherwise.
func (a *bundleAudit) wording(signed *brief.Signed) {
	a.Reworded = a.reworded
	// A page has no facts beside its sentences, so it gets a line of its own.
	withFacts := slices.DeleteFunc(slices.Clone(a.reworded), func(name string) bool { return name == export.PageFile })
	if len(withFacts) > 0 {
		says := "The sentences in " + words.Several(withFacts, "file") + ", which are not worded as this release words them. The facts beside them are checked. "
		if signed != nil {
			says += "The sentences are as they were signed, and that they agree with those facts is the signer's word."
		} else {
			says += "Nothing signs the sentences, so anyone could have changed them: rely on the facts."
		}
		if a.answer != "" {
			says += " The answer that the facts give is: " + a.answer
		}
		a.notChecked(says)
	}
	if len(withFacts) < len(a.reworded) {
		a.notChecked("All that " + export.PageFile + " shows, its lines and amounts too, since it is not the page that this release prints. " +
			"It is as it was signed, and that it agrees with the evidence is the signer's word. Order from the sheets, which are checked.")
	}
}
