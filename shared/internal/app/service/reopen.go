package service

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Reopened request is a run's, ready to be changed and rehearsed from anywhere.
type Reopened struct {
	Request request.Editable `json:"request" doc:"In the format of a request, with every item spelt out and every catalog stored or at an address"`
	Notes   []string         `json:"notes" doc:"What differs from the run's own request"`
}

// Reopen returns a run's request for a form. A form cannot name a file on the
// server's disk or in an example, so each such catalog is stored as it is today.
func (s *Service) Reopen(ctx context.Context, who auth.Principal, id string) (r Reopened, err error) {
	if err := s.allow(who, policy.Rehearse); err != nil {
		return r, err
	}
	record, err := s.runs.Get(ctx, who.Org, id)
	if err != nil {
		return r, err
	}
	if r.Notes, err = s.restNotes(ctx, record); err != nil {
		return r, err
	}
	sub, recipe, err := s.origin(ctx, s.evidence(who.Org, id))
	if err != nil {
		return r, err
	}
	stored, err := s.evidence(who.Org, id).Read(ctx, evidence.Snapshot)
	if err != nil {
		return r, err
	}
	snapshot, err := doc.ReadSnapshot(stored)
	if err != nil {
		return r, err
	}
	if r.Request, err = request.Edit(sub.Request); err != nil {
		return r, err
	}
	// Read today, "friday" is the next one, and a date stays what it was.
	today, _ := request.Read("", sub.Request, request.Defaults{Now: s.Now(), Timezone: snapshot.Request.Timezone})
	r.restate(snapshot, today, calendar.InstantOf(s.Now()))
	catalogs := []intake.Ref{}
	open := s.opener(who, sub).open
	for i, ref := range recipe.Catalogs {
		// The recipe also has the answers that were only remembered then. Written into a request, they would undo any given since.
		if ref.Columns = nil; i < len(today.Catalogs) {
			ref.Columns = today.Catalogs[i].Columns
		}
		kept, note, err := s.keepCatalog(ctx, who, sub, ref, open)
		if why := refusal.As(err); why != nil {
			note = fmt.Sprintf("The catalog %s is left out. %s", cmp.Or(ref.File, ref.Stored), why.Message)
		} else if err != nil {
			return r, err
		} else {
			catalogs = append(catalogs, kept)
		}
		if note != "" {
			r.Notes = append(r.Notes, note)
		}
	}
	r.Request["catalogs"] = catalogs
	return r, nil
}

// restate spells out the items, the budget and the times, which a request may give in many ways.
func (r *Reopened) restate(snapshot *doc.Snapshot, today *request.Request, now calendar.Instant) {
	asked := &snapshot.Request
	r.Request.SetItems(asked.Items, today.Multiplier())
	r.Request.SpellOutTerms(today)
	r.Request["budget"] = request.WrittenBudget(asked.Budget, snapshot.Currency)
	r.Request["timezone"], r.Request["deadline"] = asked.Timezone, request.Written(today.Deadline, today.Zone)
	delete(r.Request, "order_at")
	switch {
	case today.OrderNow:
	case today.OrderAt < now:
		r.Notes = append(r.Notes, "Its order time has passed, so it is now rehearsed as ordered at once.")
	default:
		r.Request["order_at"] = request.Written(today.OrderAt, today.Zone)
	}
	if today.Deadline <= now {
		r.Notes = append(r.Notes, "Its deadline has passed, so it needs a new one.")
	}
	if len(asked.Skipped) > 0 {
		r.Notes = append(r.Notes, "These were left off its list, and stay off: "+words.List(asked.Skipped)+".")
	}
}

// keepCatalog returns a ref that names a catalog by its address or its stored name, and a note if it had to be stored.
func (s *Service) keepCatalog(ctx context.Context, who auth.Principal, sub Submission, ref intake.Ref, open intake.Opener) (_ intake.Ref, note string, err error) {
	if ref.URL != "" {
		return ref, "", nil
	}
	file, err := open(ctx, ref)
	if err != nil {
		return ref, "", err
	}
	if ref.File == "" || sub.Dir == "" && sub.Example == "" {
		ref.File, ref.Stored = "", cmp.Or(ref.Stored, ref.File)
		return ref, "", nil
	}
	ending := path.Ext(file.Note.Name)
	stem := strings.TrimSuffix(file.Note.Name, ending)
	// The copy takes the file's name, unless that is another catalog's, or the same file's with other settings.
	name, hash := file.Note.Name, canon.Sum(file.Data)
	settings := Settings{Supplier: ref.Supplier, Currency: ref.Currency, Decimal: ref.Decimal, Dates: ref.Dates}
	if taken, err := s.Catalog(ctx, who, name, 0); err == nil && (taken.Hash != hash || taken.Settings != settings || taken.firstName() != name) {
		name = fmt.Sprintf("%s (%.6s)%s", stem, hash, ending)
	}
	// Whatever the copy is called, rows that name no supplier keep the one that the file's name gave them.
	if ref.Supplier == "" && name != file.Note.Name {
		ref.Supplier, settings.Supplier = stem, stem
	}
	ref.File, ref.Stored = "", name
	if kept, err := s.Catalog(ctx, who, name, 0); err == nil && kept.Hash == hash && kept.Settings == settings {
		return ref, "", nil
	}
	_, err = s.PutCatalog(ctx, who, name, file.Data, settings)
	if sub.Example == "" {
		note = file.Note.Name + " was a file on this machine. The form uses a copy of it as it is today."
	}
	return ref, note, err
}
