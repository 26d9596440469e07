// Package audit checks a brief or a bundle from its bytes alone,
// with no store and no network, and says what it could not check.
package audit

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// Options are what the checker knows from elsewhere.
type Options struct {
	// Key, if set, is the only signer to accept.
	Key sign.PublicKey
	// Own, if set, is the key of the server that checks. Another signer is no fault.
	Own      sign.PublicKey
	Now      time.Time
	Register *Register
}

// A Status sums up a check.
type Status string

// The statuses.
const (
	StatusSigned   Status = "signed"   // consistent, and signed
	StatusUnsigned Status = "unsigned" // consistent, but nothing says who made it
	StatusRevoked  Status = "revoked"  // consistent, but an approval has been taken back
	StatusFailed   Status = "failed"
)

// A Verification is the result of a check.
type Verification struct {
	// OK is true when nothing is wrong. An expired brief can be OK, and so can a bundle that nobody signed. A revoked brief cannot.
	OK bool `json:"ok"`
	// Says gives the Status in a sentence or two.
	Status Status `json:"verdict" enum:"signed,unsigned,revoked,failed"`
	Says   string `json:"says"`
	Kind   string `json:"kind" enum:"brief,bundle"`
	Run    string `json:"run,omitzero"`
	// These are of the brief, if there is one and its signature holds.
	Plan       string     `json:"plan,omitzero"`
	Title      string     `json:"title,omitzero"`
	AcceptedBy string     `json:"accepted_by,omitzero"`
	AcceptedAt time.Time  `json:"accepted_at,omitzero"`
	Signer     string     `json:"signer,omitzero"`
	Revocation Revocation `json:"revocation,omitzero" enum:"none,revoked,unknown"`
	RevokedAt  time.Time  `json:"revoked_at,omitzero"`
	// ExpiresAt is the brief's, or else the report's.
	ExpiresAt time.Time `json:"expires_at,omitzero"`
	Expired   bool      `json:"expired"`
	// Purchase sums up the receipts, if there are any and they hold.
	Purchase string `json:"purchase,omitzero"`
	// Reworded names the files that this release would word otherwise, so that what they say in words is not checked.
	Reworded []string `json:"reworded,omitempty"`

	Checked    []string          `json:"checked"`
	NotChecked []string          `json:"not_checked"`
	Problems   []refusal.Problem `json:"problems"`
}

type audit struct {
	Options
	Verification
	problems refusal.Problems
	// revokedFile is the brief that Revocation is about, and failure the error of asking the register.
	revokedFile string
	failure     error
}

func (a *audit) fault(file string, line int, format string, args ...any) {
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = plainly(err)
		}
	}
	a.problems.Add(refusal.Place{File: file, Line: line}, fmt.Sprintf(format, args...)+".", "")
}

func (a *audit) checked(format string, args ...any) {
	a.Checked = append(a.Checked, fmt.Sprintf(format, args...))
}

func (a *audit) notChecked(what string) { a.NotChecked = append(a.NotChecked, what) }

func (a *audit) finish() (Verification, error) {
	switch {
	case a.problems.Len() > 0:
		a.Status, a.Says = StatusFailed, "It fails verification."
	case a.Revocation == Revoked:
		a.Status, a.Says = StatusRevoked, "It has been revoked. Its signature holds, but it is no longer approved."
	case a.Signer == "":
		a.Status, a.Says = StatusUnsigned, "Nothing in it is signed. Its files agree with each other, but anyone could have made them, and they show no approval."
	case a.Revocation == RevocationUnknown:
		a.Status, a.Says = StatusSigned, "It is signed and unchanged. Whether it has been revoked since cannot be known here."
	default:
		a.Status, a.Says = StatusSigned, "It is signed and unchanged, and has not been revoked."
	}
	if a.Revocation == Revoked {
		a.problems.Add(refusal.Place{File: a.revokedFile}, "An approval of this brief was revoked at "+a.RevokedAt.Format("2006-01-02 15:04:05 UTC")+".", afterRevocation)
	}
	a.Problems, a.OK = a.problems.List(), a.problems.Len() == 0
	a.Expired = !a.ExpiresAt.IsZero() && !a.Now.Before(a.ExpiresAt)
	return a.Verification, a.failure
}

// maxBriefBytes is well above any brief that can be stored.
const maxBriefBytes = 32 << 20

// File checks a zip of a bundle, or a brief as JSON or HTML. name is for messages.
func File(name string, r io.ReaderAt, size int64, o Options) (Verification, error) {
	var magic [2]byte
	if _, err := r.ReadAt(magic[:], 0); err != nil && size >= int64(len(magic)) {
		return Verification{}, err
	}
	a := &audit{Options: o}
	archive, err := zip.NewReader(r, size)
	switch {
	case err == nil && magic == [2]byte{'P', 'K'}:
		return Bundle(archive, o)
	case err == nil || magic == [2]byte{'P', 'K'}:
		a.Kind = "bundle"
		a.problems.Add(refusal.Place{File: name}, "It is a damaged zip file, perhaps cut short.", downloadAgain)
	case size > maxBriefBytes:
		return Verification{}, refusal.New(refusal.LimitExceeded, "%s is no zip file, and is larger than any brief.", name).
			Then("Give a bundle's folder or zip, or a brief as JSON or HTML.")
	default:
		data, err := io.ReadAll(io.NewSectionReader(r, 0, size))
		if err != nil {
			return Verification{}, err
		}
		a.briefOnly(name, bytes.TrimPrefix(data, []byte("\ufeff")))
	}
	return a.finish()
}

func (a *audit) briefOnly(name string, data []byte) {
	a.Kind = "brief"
	embedded, line, isPage := brief.Embedded(data)
	if isPage = isPage && !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")); !isPage {
		embedded, line = data, 0
	}
	signed := a.signature(name, line, embedded)
	if signed == nil {
		return
	}
	unchecked := "The journals, cells and report behind it"
	if isPage && signed.Version != 0 {
		unchecked += ", and that the signer's page agrees with them"
	}
	a.notChecked(unchecked + ". Verify the zip bundle to have them replayed.")
	if !isPage {
		return
	}
	page, err := signed.HTML()
	if err != nil {
		a.fault(name, line, "The brief cannot be shown as a page: %v", err)
		return
	}
	if line := firstDifference(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), page); line > 0 {
		a.fault(name, line, "The page does not show what its embedded brief says; it was edited, or saved again by a browser")
		return
	}
	a.checked("The page shows exactly what was signed.")
}

// signature opens a brief, and returns nil if it cannot be trusted.
func (a *audit) signature(name string, line int, data []byte) *brief.Signed {
	if cause, remedy := notABrief(data); cause != "" {
		a.problems.Add(refusal.Place{File: name, Line: line}, cause, remedy)
		return nil
	}
	signed, err := brief.Open(data)
	if err != nil {
		a.fault(name, line, "The brief fails: %v", err)
		return nil
	}
	a.Run, a.Plan, a.Title, a.Signer = signed.Run, signed.Results.ID, signed.Request.Title, signed.Signer.Fingerprint
	a.AcceptedBy, a.AcceptedAt, a.ExpiresAt = signed.AcceptedBy, signed.AcceptedAt, signed.ExpiresAt
	a.checked("The brief's signature: nothing in it has changed since it was signed.")
	switch {
	case a.Own != nil && a.Own.Fingerprint() == a.Signer:
		a.checked("The signer: it is this server's key.")
	case a.Own != nil:
		a.notChecked("The signer: it is not this server's key. Ask the sender for their key's fingerprint, and compare it.")
	case a.Key == nil:
		a.notChecked("The signer: anyone can sign a brief with a key of their own. Pin the key that you expect with --key.")
	case a.Key.Fingerprint() != a.Signer:
		a.fault(name, line, "It is signed by key %s, and not by the expected key %s", a.Signer, a.Key.Fingerprint())
	default:
		a.checked("The signer: it is the expected key.")
	}
	a.revocation(name, signed)
	return signed
}

// firstDifference returns the first line on which two files differ, or 0.
func firstDifference(a, b []byte) int {
	if bytes.Equal(a, b) {
		return 0
	}
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return 1 + bytes.Count(a[:n], []byte{'\n'})
}

// A Revocation is what is known of whether a brief's approvals still stand.
type Revocation string

// The answers.
const (
	NotRevoked Revocation = "none"
	Revoked    Revocation = "revoked"
	// RevocationUnknown is all that a brief's own bytes can say, unless they are marked.
	RevocationUnknown Revocation = "unknown"
)

// A Register is the records of a server that may have issued a brief.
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
		a.notChecked("Whether an approval has been revoked since: " + a.Register.Name + " has no record of this brief. Check it where it was issued.")
	default:
		a.notChecked("Whether an approval has been revoked since, which cannot be known offline. Check it where it was issued.")
	}
}
