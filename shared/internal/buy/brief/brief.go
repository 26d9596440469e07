// Package brief makes and checks the signed record of an accepted plan.
//
// A brief is a [sign.Envelope]. The public key is inside it, so a good signature shows that nothing has
// changed; who signed is known only by comparing that key with one from elsewhere.
//
// A copy that is handed out after an approval was revoked also has "revoked_at", which is not signed either.
package brief

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/format1"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// Format names the stored form of a brief.
const Format = "rehearsal.brief/1"

const (
	algorithm = "ECDSA_P256_SHA256"
	statement = "This brief records a decision. It orders nothing and authorises no payment."
)

// A Brief is what a reviewer needs to know of an accepted plan.
type Brief struct {
	Format string `json:"format"`
	// Version is that of the run's evidence. The first version does not give it.
	Version   int    `json:"version,omitzero"`
	Statement string `json:"statement"`
	Findings
	// Plan is the plan's stored bytes, whose hash is PlanHash.
	Plan StoredPlan `json:"plan"`

	AcceptedBy string              `json:"accepted_by"`
	AcceptedAt time.Time           `json:"accepted_at"`
	Approvals  []decision.Approval `json:"approvals"`
	// Rechecked is the catalogs as they were read again for the decision, and
	// Sources says so in words.
	Rechecked []doc.CatalogNote `json:"rechecked"`
	Sources   []string          `json:"sources"`

	// Page is the printable page, as it was rendered at the decision. The first version has none.
	Page []byte `json:"page,omitzero" doc:"The printable page up to its embedded JSON, in gzip and base64"`

	Signer    Signer `json:"signer"`
	Signature string `json:"signature,omitzero"`
	// RevokedAt marks a copy that was handed out after a revocation. It is not signed.
	RevokedAt time.Time `json:"revoked_at,omitzero" doc:"When an approval was taken back. Like the signature, it is left out of the signed bytes"`
}

// A StoredPlan is a [doc.Plan] as the bytes that were hashed.
type StoredPlan = jsontext.Value

// Findings are the part of a brief that repeats its report.
type Findings struct {
	Run          string     `json:"run"`
	PlanHash     canon.Hash `json:"plan_hash"`
	ReportHash   canon.Hash `json:"report_hash"`
	SourceHash   canon.Hash `json:"source_hash"`
	SnapshotHash canon.Hash `json:"snapshot_hash"`
	CellsHash    canon.Hash `json:"cells_hash"`
	FrozenAt     time.Time  `json:"frozen_at"`
	ExpiresAt    time.Time  `json:"expires_at"`

	Currency       string            `json:"currency"`
	CurrencyDigits int               `json:"currency_digits"`
	Request        doc.Summary       `json:"request"`
	Catalogs       []doc.CatalogNote `json:"catalogs"`
	Asked          []doc.AskedShop   `json:"asked,omitempty"`
	// Results is the report on the accepted plan, which need not be the recommended one.
	Results     doc.PlanReport `json:"results"`
	Recommended *string        `json:"recommended"`
	Answer      string         `json:"answer"`
	TradeOffs   []string       `json:"trade_offs"`
	Coverage    doc.Coverage   `json:"coverage"`
	Notes       []string       `json:"notes"`
	NotTested   []string       `json:"not_tested"`
}

// A Signer is the key that signed a brief.
type Signer struct {
	Algorithm string `json:"algorithm"`
	// PublicKey is a SubjectPublicKeyInfo in base64, and Fingerprint its SHA-256.
	PublicKey   string `json:"public_key"`
	Fingerprint string `json:"fingerprint"`
}

// FindingsOf returns what a brief for one of a report's plans must say.
func FindingsOf(r *doc.Report, reportHash canon.Hash, p *doc.PlanReport) Findings {
	return Findings{
		Run: r.Run, PlanHash: p.Hash, ReportHash: reportHash, SourceHash: r.SourceHash, SnapshotHash: r.SnapshotHash, CellsHash: r.CellsHash,
		FrozenAt: r.FrozenAt, ExpiresAt: p.ExpiresAt, Currency: r.Currency, CurrencyDigits: r.CurrencyDigits, Request: r.Request,
		Catalogs: r.Catalogs, Asked: r.Asked, Results: *p, Recommended: r.Recommended, Answer: r.Answer, TradeOffs: r.TradeOffs,
		Coverage: r.Coverage, Notes: r.Notes, NotTested: r.NotTested,
	}
}

// Money returns the currency of the brief's amounts.
func (f *Findings) Money() money.Currency {
	return money.Currency{Code: f.Currency, Digits: f.CurrencyDigits}
}

// Issue returns a signed brief for one of a grid's plans. The last of the approvals is the one that accepts.
func Issue(ctx context.Context, signer sign.Signer, g *doc.Grid, f Findings, approvals []decision.Approval, rechecked []doc.CatalogNote) ([]byte, error) {
	key, err := signer.Public(ctx)
	if err != nil {
		return nil, fmt.Errorf("get the signing key: %w", err)
	}
	plan, last := g.Plans[g.PlanIndex(f.Results.ID)], approvals[len(approvals)-1]
	b := Brief{
		Format: Format, Findings: f, Plan: plan.Stored,
		AcceptedBy: last.Name, AcceptedAt: last.At, Approvals: approvals, Rechecked: rechecked,
		Signer: Signer{Algorithm: algorithm, PublicKey: base64.StdEncoding.EncodeToString(key), Fingerprint: key.Fingerprint()},
	}
	if err := b.word(g.Snapshot, plan); err != nil {
		return nil, fmt.Errorf("render the brief: %w", err)
	}
	data, err := sign.Wrap(ctx, signer, b)
	if err != nil {
		return nil, fmt.Errorf("sign the brief: %w", err)
	}
	return data, nil
}

func (b *Brief) word(s *doc.Snapshot, plan *doc.Plan) error {
	if s.Version() == doc.FirstVersion {
		b.Statement = format1.Statement
		for _, c := range b.Rechecked {
			b.Sources = append(b.Sources, format1.Rechecked(c))
		}
		return nil
	}
	b.Version, b.Statement = s.Version(), statement
	for _, c := range b.Rechecked {
		again := " Only the file was checked again at the decision, not the shop itself."
		if c.Kind == doc.FromShop {
			again = " The shop itself was checked again at the decision."
		} else if len(b.Asked) > 0 {
			again = " The file was checked again at the decision, and so were the shops that gave quotes."
		}
		b.Sources = append(b.Sources, report.Dated(c)+again)
	}
	page, err := b.Render(s, plan)
	if err == nil {
		b.Page, err = pack(page)
	}
	return err
}

// A Signed brief is one whose signature has been checked against Key.
type Signed struct {
	Brief
	sign.Envelope
	Key sign.PublicKey
}

// Open checks a brief's signature against the key that it carries. The JSON may
// have been reformatted. The error is a clause that says what is wrong.
func Open(data []byte) (*Signed, error) {
	s := &Signed{}
	if err := canon.Decode(data, Format, &s.Brief); err != nil {
		return nil, fmt.Errorf("it cannot be read as a brief: %w", err)
	}
	var unsigned []string
	if !s.RevokedAt.IsZero() {
		unsigned = []string{revokedKey}
	}
	var err error
	if s.Envelope, err = sign.Unwrap(data, unsigned...); err != nil {
		return nil, err
	}
	if s.Key, err = sign.ParseDER(sign.StrictBase64(s.Signer.PublicKey)); err != nil {
		return nil, fmt.Errorf("its signer's key cannot be read: %w", err)
	}
	if s.Verify(s.Key) != nil {
		return nil, errors.New("its signature does not match its content, so it was changed after it was signed")
	}
	plan, err := canon.Transform(s.Plan)
	switch {
	case s.Signer.Algorithm != algorithm || s.Signer.Fingerprint != s.Key.Fingerprint():
		return nil, errors.New("its signer's fingerprint or algorithm is not that of the key")
	case err != nil || canon.Sum(plan) != s.PlanHash || s.Results.Hash != s.PlanHash:
		return nil, errors.New("its plan_hash is not the hash of its plan")
	case s.CurrencyDigits < 0 || s.CurrencyDigits > 4:
		return nil, errors.New("its currency is impossible")
	case s.Version != 0 && s.Version != doc.CurrentVersion:
		return nil, fmt.Errorf("it is of version %d, which this release does not read; if a newer release wrote it, upgrade Rehearsal", s.Version)
	case (s.Version == 0) != (s.Page == nil):
		return nil, errors.New("its version does not agree with whether it carries a page")
	}
	s.Plan = plan
	return s, nil
}
