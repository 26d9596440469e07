package service

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/buy/assistant/suggest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/evidence"
	"github.com/rehearsal/rehearsal/shared/internal/buy/example"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
	"github.com/rehearsal/rehearsal/shared/internal/core/run"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// purchase is the kind of every run so far.
const purchase = "purchase"

// A Submission is a request to rehearse. One of Request, Example and Again is set.
type Submission struct {
	// Request is YAML or JSON, and Name is what problems call it.
	Request []byte `json:"request,omitzero"`
	Name    string `json:"name,omitzero"`
	// Dir is the absolute folder against which the request's paths are read.
	// Only somebody who could read the files themselves may set it. Without it,
	// a path names a stored catalog.
	Dir string `json:"dir,omitzero"`
	// Files stand for the paths in a request that comes from another machine.
	Files []Attachment `json:"files,omitempty"`
	// Example names a built-in request.
	Example string `json:"example,omitzero"`
	// Again names a run whose request is to meet today's catalogs.
	Again string `json:"again,omitzero"`
	// Amend changes that request.
	Amend Amendments `json:"amend,omitzero"`
	// Take is the ID of one of that run's remedies, which changes the request too.
	Take string `json:"take,omitzero"`
	// Rest rehearses only what that run's purchase still lacks, and Without leaves some suppliers out of it.
	// A run that is made from a rest is one too.
	Rest    bool     `json:"rest,omitzero"`
	Without []string `json:"without,omitempty"`
	// Earlier names the run that this one is made from, and is compared with. Again implies it.
	Earlier string `json:"earlier,omitzero"`
	// Timezone serves a request that names none, in place of the service's.
	Timezone string `json:"timezone,omitzero"`
	// Within, in seconds, makes it a request for approval. Its report lasts that
	// long, and its orders are rehearsed as placed no earlier than the end of that.
	Within int64 `json:"within,omitzero"`
	// Plan names the plan to approve, as the run under Again has it. Without it, that is the recommended one.
	Plan string `json:"plan,omitzero"`
	// Model asks for a model's plan, or for none. Unset, a model takes part if one is set up.
	Model *bool `json:"model,omitzero"`
	// Plans are an assistant's own, to be rehearsed beside the others.
	Plans []suggest.Suggestion `json:"plans,omitempty"`
	// Key, if set, makes a repeat of this submission return the first run.
	Key string `json:"key,omitzero"`

	// starters is [runInput.Earlier], once Again or Earlier has been resolved.
	starters []string
	// remainder is set once a rest has been resolved.
	remainder *remainder
}

// An Attachment stands for a file that a request names by its path.
type Attachment struct {
	Path string `json:"path" doc:"As the request has it"`
	// Label is what problems call the file.
	Label string `json:"label,omitzero"`
	// Catalog names the stored catalog that holds the file, which a decision reads again.
	// Without one, Data is the file: that suits a table of items, which is read once.
	Catalog string `json:"catalog,omitzero"`
	Data    []byte `json:"data,omitzero"`
	// IgnoreSettings has the catalog read as a file would be, by what the request says of it.
	// Its stored settings may be those of another request that names the same file.
	IgnoreSettings bool `json:"ignore_settings,omitzero" doc:"Read the catalog by what the request says of it, and not by its stored settings"`
	// IfSent, on a list among the amendments, passes it over if the earlier run had no such list.
	IfSent bool `json:"if_sent,omitzero" doc:"Under amend.lists: pass it over if no such list was sent with the earlier run"`
}

// name returns the end of the path, whichever system it was written on.
func (a Attachment) name() string { return path.Base(strings.ReplaceAll(a.Path, `\`, "/")) }

func (sub *Submission) attached(ref intake.Ref) (Attachment, bool) {
	i := slices.IndexFunc(sub.Files, func(a Attachment) bool { return ref.File != "" && a.Path == ref.File })
	if i < 0 {
		return Attachment{}, false
	}
	return sub.Files[i], true
}

// withFiles puts a submission's attachments in front of open.
func (sub *Submission) withFiles(open intake.Opener) intake.Opener {
	return func(ctx context.Context, ref intake.Ref) (file intake.File, err error) {
		a, ok := sub.attached(ref)
		switch {
		case !ok:
			return open(ctx, ref)
		case a.Catalog != "":
			file, err = open(ctx, intake.Ref{Stored: a.Catalog})
		default:
			file, err = open(ctx, ref)
		}
		file.Note.Name, file.Defaults.FirstName, file.Label = a.name(), "", cmp.Or(a.Label, a.Path)
		return file, err
	}
}

// Rehearse freezes a request and starts its run. created is false if the
// submission's key has been used for it before, or if it asks for an approval that is already asked for.
func (s *Service) Rehearse(ctx context.Context, who auth.Principal, sub Submission) (_ Run, created bool, err error) {
	if err := s.allow(who, policy.Rehearse); err != nil {
		return Run{}, false, err
	}
	if err := s.checkGuests(sub); err != nil {
		return Run{}, false, err
	}
	fingerprint, err := json.Marshal(sub)
	if err != nil {
		return Run{}, false, refusal.New(refusal.InvalidInput, "The request's name or folder is not UTF-8.").Then("Rename it.")
	}
	once := run.Idempotency{Key: sub.Key, Fingerprint: string(canon.Sum(fingerprint))}
	// Room is looked for first, so that a repeat finds the run that took the last place.
	full := s.room(ctx, who)
	record, found, err := s.runs.Recall(ctx, who.Org, who.ID, once)
	if err != nil {
		return Run{}, false, err
	}
	if !found {
		if record, created, err = s.create(ctx, who, sub, once, full); err != nil {
			return Run{}, false, err
		}
	}
	if created {
		s.enrol(ctx, record)
	}
	// The run is recorded, so if it cannot be started now, the next look at it tries again.
	view, err := s.viewFor(ctx, who, s.ensure(ctx, record))
	return view, created, err
}

// create freezes a submission and records its run. full is the refusal to give if that would take a place in flight.
func (s *Service) create(ctx context.Context, who auth.Principal, given Submission, once run.Idempotency, full error) (record run.Run, created bool, err error) {
	if full != nil && given.Within == 0 {
		return record, false, full
	}
	sub, err := s.resolve(ctx, who, given)
	if err != nil {
		return record, false, err
	}
	ask, err := s.newAsk(ctx, who, given, sub)
	if err != nil {
		return record, false, err
	}
	if standing, found, err := s.standingAsk(ctx, ask); err != nil || found {
		return standing, false, err
	}
	if full != nil {
		return record, false, full
	}
	frozen, err := s.freeze(ctx, who, sub, given.Again != "", ask.stored())
	if err != nil {
		return record, false, err
	}
	if ask != nil {
		record, created, err = s.createAsk(ctx, ask, frozen, once)
	} else {
		record, created, err = s.runs.Create(ctx, frozen, once)
	}
	if record.ID != frozen.ID {
		s.settle(ctx, who.Org, frozen.ID)
	}
	return record, created, err
}

// room spares freezing a request that the ledger would refuse. A run whose
// execution has died is failed here, and so gives up its place.
func (s *Service) room(ctx context.Context, who auth.Principal) error {
	running, err := s.runs.InFlight(ctx, who.Org, who.ID)
	if err != nil || s.runs.CheckLimit(running) == nil {
		return err
	}
	return s.runs.CheckLimit(slices.DeleteFunc(running, func(r run.Run) bool { return s.revive(ctx, r).State != run.Running }))
}

// freeze stores a snapshot and its manifest, and returns the run to record.
// sub is resolved, and repeated says that it came from an earlier run. ask is nil unless it asks for approval.
func (s *Service) freeze(ctx context.Context, who auth.Principal, sub Submission, repeated bool, ask *askInput) (run.Run, error) {
	now := s.Now()
	if err := sub.checkHeading(now); err != nil {
		return run.Run{}, err
	}
	in, err := s.input(ctx, who, sub, now)
	if err != nil {
		return run.Run{}, err
	}
	in.Ask = s.asker(ctx, sub)
	freeze := intake.Freeze
	if ask != nil {
		freeze = ask.Wanted.Freeze
	}
	frozen, err := freeze(ctx, in)
	if err != nil {
		return run.Run{}, sub.placed(err)
	}
	for i, ref := range frozen.Recipe.Catalogs {
		a, ok := sub.attached(ref)
		if ok && a.Catalog == "" {
			return run.Run{}, refusal.New(refusal.InvalidInput, "%.200s is a catalog, so a decision must be able to read it again.", a.Path).Then("Store it, and give its name in place of its data.")
		}
		if ok {
			frozen.Recipe.Catalogs[i].File, frozen.Recipe.Catalogs[i].Stored = "", a.Catalog
		}
	}
	if !repeated { // An old request must not undo what has been said since.
		s.rememberLayouts(ctx, who, frozen.Layouts)
	}
	r := s.evidence(who.Org, run.NewID(now))
	restOf, err := s.tie(ctx, who.Org, r.ID, &sub, frozen)
	if err != nil {
		return run.Run{}, err
	}
	manifest := evidence.Manifest{
		Format: evidence.ManifestFormat,
		Origin: doc.Origin{Run: r.ID, FrozenAt: now.Truncate(time.Millisecond), Catalogs: frozen.Catalogs, Warnings: frozen.Warnings, Asked: frozen.Asked},
	}
	if manifest.Submission, err = json.Marshal(sub); err != nil {
		return run.Run{}, err
	}
	if manifest.Recipe, err = json.Marshal(frozen.Recipe); err != nil {
		return run.Run{}, err
	}
	_, err = r.WriteJSON(ctx, evidence.Manifests, manifest)
	if err := errors.Join(err, r.Write(ctx, evidence.Snapshot, frozen.Bytes)); err != nil {
		return run.Run{}, err
	}
	if err := s.invite(ctx, r, sub); err != nil {
		return run.Run{}, err
	}
	kept := runInput{ByName: who.Name, Roles: who.Roles(), Earlier: sub.starters, MadeFrom: sub.Earlier, Asked: ask != nil, Ask: ask}
	kept.Told = toldOf(frozen.Snapshot, manifest.Origin.Asked)
	if restOf != nil {
		kept.RestOf, kept.Spent = restOf.First, restOf.Spent
	}
	input, err := json.Marshal(kept, jsontext.AllowInvalidUTF8(true))
	return run.Run{Org: who.Org, ID: r.ID, Kind: purchase, By: who.ID, Title: title(&frozen.Snapshot.Request), Created: now, Input: input}, err
}

// runInput is what a run's record keeps of its submission.
type runInput struct {
	ByName string `json:"by_name"`
	// Roles are the starter's, and Earlier the IDs of those whose request this was before.
	Roles   []string `json:"roles,omitempty"`
	Earlier []string `json:"earlier,omitempty"`
	// MadeFrom is the run whose request this one repeats or changes.
	MadeFrom string `json:"made_from,omitzero"`
	// RestOf is the purchase that a rest finishes, and Spent what its family had spent by then.
	RestOf string       `json:"rest_of,omitzero"`
	Spent  money.Amount `json:"spent,omitzero"`
	// Asked is true of a request for approval.
	Asked bool `json:"asked,omitzero"`
	// Ask is absent from one that was made before they named a plan.
	Ask *askInput `json:"ask,omitzero"`
	// Told is set if shops were asked for quotes.
	Told *Told `json:"told,omitzero"`
}

func inputOf(record run.Run) (input runInput) {
	_ = json.Unmarshal(record.Input, &input) // The ledger has read it as JSON, and only freeze writes it.
	return input
}

// startersOf returns the IDs of everybody whose request a run's is, so that the rules can keep them from approving a run made from it.
func startersOf(record run.Run) []string {
	return slices.Compact(slices.Sorted(slices.Values(append(inputOf(record).Earlier, record.By))))
}

func title(r *doc.Request) string {
	if r.Title != "" {
		return r.Title
	}
	var names []string
	for _, item := range r.Items {
		names = append(names, item.Name)
	}
	return words.List(names)
}

// resolve fills in a submission's Request and Timezone.
func (s *Service) resolve(ctx context.Context, who auth.Principal, sub Submission) (Submission, error) {
	sub.Key, sub.Plan = "", ""
	if sub.Timezone == "" {
		sub.Timezone = s.config.Timezone
	}
	if sub.Earlier != "" {
		record, err := s.runs.Get(ctx, who.Org, sub.Earlier)
		if err != nil {
			return sub, err
		}
		sub.starters = startersOf(record)
	}
	switch {
	case sub.Again != "":
		return s.again(ctx, who, sub)
	case !sub.Amend.none() || sub.Take != "" || sub.Amend.Lists != nil:
		return sub, refusal.New(refusal.InvalidInput, "Only an earlier run's request can be amended.").Then("Name that run under again, or change the request itself.")
	case sub.Example != "":
		var err error
		if sub.Request, err = example.Read(sub.Example, example.RequestFile); err != nil {
			var names []string
			for _, e := range example.All() {
				names = append(names, e.Name)
			}
			return sub, refusal.New(refusal.InvalidInput, "There is no example %.64q.", sub.Example).Then("The examples are %s.", words.List(names))
		}
	}
	err := s.stayRest(ctx, who.Org, &sub)
	return sub, err
}

// origin returns what a run was frozen from.
func (s *Service) origin(ctx context.Context, r evidence.Run) (sub Submission, recipe intake.Recipe, err error) {
	manifest, err := r.Manifest(ctx)
	if err != nil {
		return sub, recipe, err
	}
	return originIn(manifest.Submission, manifest.Recipe)
}

// originIn decodes the submission and the recipe of a manifest.
func originIn(submission, stored jsontext.Value) (sub Submission, recipe intake.Recipe, err error) {
	err = errors.Join(json.Unmarshal(submission, &sub), json.Unmarshal(stored, &recipe))
	return sub, recipe, err
}
