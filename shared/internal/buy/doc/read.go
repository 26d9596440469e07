package doc

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
)

// Freeze returns s as it is stored, and as [ReadSnapshot] reads that.
func Freeze(s Snapshot) (*Snapshot, []byte, error) {
	s.Format, s.Rules, s.ListedCurrencies = SnapshotFormat, Rules, listedCurrencies(&s.Source)
	data, err := canon.Marshal(s)
	if err != nil {
		return nil, nil, err
	}
	frozen, err := ReadSnapshot(data)
	return frozen, data, err
}

func listedCurrencies(source *Source) []money.Currency {
	codes := map[string]bool{}
	for _, supplier := range source.Suppliers {
		for i := range supplier.Offers {
			codes[supplier.Offers[i].Listed] = true
		}
	}
	var currencies []money.Currency
	for _, code := range slices.Sorted(maps.Keys(codes)) {
		if c, known := money.Lookup(code); known {
			currencies = append(currencies, c)
		}
	}
	return currencies
}

// ReadSnapshot decodes and checks a stored snapshot.
func ReadSnapshot(data []byte) (*Snapshot, error) {
	var stored struct {
		Format string         `json:"format"`
		Rules  int            `json:"rules"`
		Source jsontext.Value `json:"source"`
	}
	if err := json.Unmarshal(data, &stored); err != nil {
		return nil, err
	}
	if stored.Format != SnapshotFormat && stored.Format != firstSnapshotFormat {
		return nil, &canon.FormatError{Got: stored.Format, Want: SnapshotFormat}
	}
	if stored.Rules < 1 || stored.Rules > Rules || stored.Format == firstSnapshotFormat && stored.Rules != 1 {
		return nil, fmt.Errorf("it follows rules %d, and this release knows rules %d; upgrade Rehearsal", stored.Rules, Rules)
	}
	s := &Snapshot{Hash: canon.Sum(data), SourceHash: canon.Sum(stored.Source)}
	if err := canon.Unmarshal(data, s); err != nil {
		return nil, err
	}
	s.items = make(map[string]int, len(s.Request.Items))
	for i, item := range s.Request.Items {
		s.items[item.Name] = i
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	s.shareItemNames()
	return s, nil
}

// shareItemNames keeps one copy in memory of the names that offers repeat.
func (s *Snapshot) shareItemNames() {
	var last []string
	for _, supplier := range s.Source.Suppliers {
		for i := range supplier.Offers {
			o := &supplier.Offers[i]
			if !slices.Equal(o.Items, last) {
				last = slices.Clip(o.Items)
				for n, item := range last {
					last[n] = s.Need(item).Name
				}
			}
			o.Items = last
		}
	}
}

// A Proposal is a run's plans, with what their proposers have to say.
type Proposal struct {
	// Plans is sorted by ID.
	Plans []*Plan `json:"-"`
	// Advice says why nothing can work and what would, a sentence each.
	Advice   []string `json:"advice,omitempty"`
	Remedies []Remedy `json:"remedies,omitempty"`
	// Notes say what the search left out or could not prove.
	Notes []string `json:"notes,omitempty"`
	// Model is set if one was asked for a plan.
	Model *ModelPart `json:"model,omitzero"`
}

// planList is the stored form of a Proposal.
// A plan's hash is that of its bytes within it.
type planList[P any] struct {
	Format string `json:"format"`
	Plans  []P    `json:"plans"`
	Proposal
}

// WritePlans returns the stored form of a proposal.
func WritePlans(p Proposal) ([]byte, error) {
	return canon.Marshal(planList[*Plan]{PlansFormat, p.Plans, p})
}

// ReadPlans decodes stored plans, and checks each against the snapshot.
func ReadPlans(data []byte, s *Snapshot) (Proposal, error) {
	var stored planList[jsontext.Value]
	if err := canon.Decode(data, PlansFormat, &stored); err != nil {
		return Proposal{}, err
	}
	plans := make([]*Plan, len(stored.Plans))
	for i, raw := range stored.Plans {
		p := &Plan{Hash: canon.Sum(raw), Stored: raw}
		if err := canon.Unmarshal(raw, p); err != nil {
			return Proposal{}, fmt.Errorf("plan %d: %w", i+1, err)
		}
		if err := p.Check(s); err != nil {
			return Proposal{}, fmt.Errorf("plan %s: %w", p.ID, err)
		}
		if i > 0 && plans[i-1].ID >= p.ID {
			return Proposal{}, errors.New("the plans are not sorted by id, or one is repeated")
		}
		plans[i] = p
	}
	if stored.Model != nil {
		if id := stored.Model.Plan; id != "" && !slices.ContainsFunc(plans, func(p *Plan) bool { return p.ID == id && p.Rationale.By == ByModel }) {
			return Proposal{}, fmt.Errorf("the model's plan, %q, is missing", id)
		}
		if err := stored.Model.Usage.Check(); err != nil {
			return Proposal{}, fmt.Errorf("the model's ledger: %w", err)
		}
	}
	stored.Proposal.Plans = plans
	return stored.Proposal, nil
}

// A ConditionSet is all that a run's plans are tested under.
type ConditionSet struct {
	// Conditions are for every plan, and are sorted by ID.
	Conditions []Condition
	// Stress is how many disruptions the stress conditions combine.
	// It is below the request's only if that would have passed a limit.
	Stress int
	// Probes are sorted by plan. They come in pairs: the largest disruption that the plan should survive, and the smallest that it should not.
	Probes []Condition
}

// conditionList is the stored form of a Trial.
// A condition's hash is that of its bytes within it.
type conditionList[C any] struct {
	Format     string `json:"format"`
	Conditions []C    `json:"conditions"`
	Stress     int    `json:"stress"`
	Probes     []C    `json:"probes,omitempty"`
}

// WriteConditions returns the stored form of a set.
func WriteConditions(t ConditionSet) ([]byte, error) {
	return canon.Marshal(conditionList[Condition]{ConditionsFormat, t.Conditions, t.Stress, t.Probes})
}

// ReadConditions decodes a stored set.
func ReadConditions(data []byte) (ConditionSet, error) {
	var stored conditionList[jsontext.Value]
	if err := canon.Decode(data, ConditionsFormat, &stored); err != nil {
		return ConditionSet{}, err
	}
	all, n := make([]Condition, len(stored.Conditions)+len(stored.Probes)), len(stored.Conditions)
	for i, raw := range append(stored.Conditions, stored.Probes...) {
		all[i].Hash = canon.Sum(raw)
		if err := canon.Unmarshal(raw, &all[i]); err != nil {
			return ConditionSet{}, fmt.Errorf("condition %d: %w", i+1, err)
		}
	}
	return ConditionSet{Conditions: all[:n:n], Stress: stored.Stress, Probes: all[n:]}, nil
}

// HasSource reports whether a source that was built again is the snapshot's own, byte for byte.
func (s *Snapshot) HasSource(again *Source) (bool, error) {
	data, err := canon.Marshal(s.AsRecorded(again))
	return canon.Sum(data) == s.SourceHash, err
}

// AsRecorded returns a source without what the snapshot's rules and version did not record,
// so that a run frozen by an earlier release can be compared with today's reading of its catalogs.
func (s *Snapshot) AsRecorded(source *Source) *Source {
	if s.Rules != FirstRules {
		return source
	}
	recorded := &Source{Suppliers: slices.Clone(source.Suppliers)}
	for i := range recorded.Suppliers {
		supplier := &recorded.Suppliers[i]
		supplier.Terms.UsualShipping, supplier.Terms.ShippingOptions, supplier.Terms.Discounts = "", nil, nil
		supplier.Offers = slices.Clone(supplier.Offers)
		for j := range supplier.Offers {
			o := &supplier.Offers[j]
			o.Exceptions = nil
			if o.Stock != nil && !slices.ContainsFunc(o.Items, func(item string) bool { return s.Item(item) < 0 }) && *o.Stock >= s.Most(supplier, o) {
				o.Stock = nil
			}
			if s.Version() == FirstVersion {
				o.SKU, o.MPN, o.ListedShipping = "", "", ""
			}
		}
	}
	return recorded
}
