package intake

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// unaddressed warns, before anybody has approved a plan, that its shops could not be paid for want of a full address.
func unaddressed(s *doc.Snapshot) []string {
	var shops []string
	for _, supplier := range s.Source.Suppliers {
		if t := &supplier.Terms; t.UCP != "" && (t.Ships || !ucp.MayBeSandbox(t.UCP)) {
			shops = append(shops, supplier.Name)
		}
	}
	to := s.Request.Destination
	if shops == nil || to.Missing() == nil {
		return nil
	}
	return []string{fmt.Sprintf("The destination lacks its %s, so an order that %s would ship can only be handed to you. To have Rehearsal pay for it, give the full address.",
		to.SayMissing(), words.Several(shops, "supplier"))}
}
