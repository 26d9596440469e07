package decision

import "cmp"

// SayRevoked begins a sentence about an approval that was taken back: "Ann revoked Bo's approval".
func (a Approval) SayRevoked() string {
	approver := cmp.Or(a.Name, a.By)
	if a.RevokedBy == approver {
		return a.RevokedBy + " revoked their own approval"
	}
	return a.RevokedBy + " revoked " + approver + "'s approval"
}
