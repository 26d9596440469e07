package audit

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
)

// A Revocation is what is known of whether a brief's approvals still stand.
type Revocation string

// The answers.
const (
	NotRevoked Revocation = "none"
	Revoked    Revocation = "revoked"
	// RevocationUnknown is all that a brief's own bytes can say, unless they are marked.
	RevocationUnknown Revocation = "unknown"
)

// A Register is the records that may know what became of a brief.
type Register struct {
	// Name is what a sentence calls them: "this server".
	Name string
	// Lookup reports whether they issued the brief, and when it was revoked if it was.
	Lookup func(*brief.Signed) (revokedAt time.Time, issued bool, err error)
}

const afterRevocation = "Do not order from it. If the purchase is still wanted, have it rehearsed and approved again."

// revocation says whether a brief has been revoked. Its mark is believed although nothing signs it, since it can only make a check fail.
func (a *audit) revocation(name string, signed *brief.Signed) {
	var at time.Time
	var issued bool
	if a.Register != nil {
		at, issued, a.failure = a.Register.Lookup(signed)
	}
	a.Revocation, a.revokedFile = RevocationUnknown, name
	switch {
	case !at.IsZero():
		a.Revocation, a.RevokedAt = Revoked, at.UTC()
	case !signed.RevokedAt.IsZero():
		a.Revocation, a.RevokedAt = Revoked, signed.RevokedAt.UTC()
	case issued:
		a.Revocation = NotRevoked
		a.checked("Its approvals: %s issued it, and none has been revoked there.", a.Register.Name)
	case a.Register != nil:
		a.NotChecked = append(a.NotChecked, "Whether an approval has been revoked since: "+a.Register.Name+" has no record of this brief. Check it where it was issued.")
	default:
		a.NotChecked = append(a.NotChecked, "Whether an approval has been revoked since, which cannot be known offline. Check it where it was issued.")
	}
}
