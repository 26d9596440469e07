package doc

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/canon"
	"github.com/rehearsal/rehearsal/shared/internal/core/money"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// A Report is what a run found. Amounts are minor units of Currency. It is
// worked out from the verified cells, so anyone with the bundle can work it out again.
type Report struct {
	Format string `json:"format"`
	// Version is that of the run's evidence. The first version does not give it.
	Version int `json:"version,omitzero"`
	Origin
	Currency       string  `json:"currency"`
	CurrencyDigits int     `json:"currency_digits"`
	Request        Summary `json:"request"`

	// Complete is true when every cell is verified.
	Complete       bool       `json:"complete"`
	SnapshotHash   canon.Hash `json:"snapshot_hash"`
	SourceHash     canon.Hash `json:"source_hash"`
	PlansHash      canon.Hash `json:"plans_hash"`
	ConditionsHash canon.Hash `json:"conditions_hash"`
	CellsHash      canon.Hash `json:"cells_hash"`
	ProbesHash     canon.Hash `json:"probes_hash"`
	// ExpiresAt is the recommended plan's. Each plan has its own.
	ExpiresAt time.Time `json:"expires_at"`

	// Recommended is the plan that qualifies and buys the most optional items,
	// then those listed first, and then is cheapest as quoted.
	Recommended *string `json:"recommended"`
	// MostRobust is set when another plan that qualifies meets more stress conditions.
	MostRobust *Alternative `json:"most_robust,omitzero"`
	// Answer gives the result in a sentence or two, and TradeOffs compare the other plans.
	Answer    string   `json:"answer"`
	TradeOffs []string `json:"trade_offs"`
	Advice    []string `json:"advice"`
	// Remedies are the changes to the request that can be taken as they are.
	Remedies []Remedy `json:"remedies,omitempty"`
	// Plans is sorted by ID.
	Plans []PlanReport `json:"plans"`
	// Model is set if one was asked for a plan.
	Model *ModelReport `json:"model,omitzero"`

	Coverage Coverage `json:"coverage"`
	// Sources dates each catalog, and says what a decision checks again.
	Sources   []string `json:"sources"`
	Notes     []string `json:"notes"`
	NotTested []string `json:"not_tested"`
}

// Plan returns the report on one plan, or nil.
func (r *Report) Plan(id string) *PlanReport {
	for i := range r.Plans {
		if r.Plans[i].ID == id {
			return &r.Plans[i]
		}
	}
	return nil
}

// Money returns the currency of the report's amounts.
func (r *Report) Money() money.Currency {
	return money.Currency{Code: r.Currency, Digits: r.CurrencyDigits}
}

// A Summary is the request as a report or a brief repeats it.
type Summary struct {
	Title       string                   `json:"title,omitzero"`
	Items       []Item                   `json:"items"`
	Skipped     []string                 `json:"skipped,omitempty"`
	Budget      money.Amount             `json:"budget"`
	Rates       map[string]money.Decimal `json:"rates,omitempty"`
	OrderAt     time.Time                `json:"order_at"`
	Deadline    time.Time                `json:"deadline"`
	Timezone    string                   `json:"timezone"`
	Destination Destination              `json:"destination,omitzero"`
}

// An Alternative is another plan that qualifies, with how much more it costs.
type Alternative struct {
	Plan      string       `json:"plan"`
	ExtraCost money.Amount `json:"extra_cost"`
}

// Coverage says how much was tested.
type Coverage struct {
	// Cells counts every plan under every condition; Probes are besides those.
	Cells      int `json:"cells"`
	Probes     int `json:"probes"`
	Unverified int `json:"unverified"`
	// Required and Stress count conditions.
	Required int `json:"required"`
	Stress   int `json:"stress"`
	// StressLevel is how many disruptions a stress condition combines.
	StressLevel int `json:"stress_level"`
}

// Counts are cells by outcome. They are not probabilities.
type Counts struct {
	Met        int `json:"met"`
	Stopped    int `json:"stopped"`
	Missed     int `json:"missed"`
	Unverified int `json:"unverified"`
}

// Add counts one more cell.
func (c *Counts) Add(o Outcome) {
	switch o {
	case Met:
		c.Met++
	case Stopped:
		c.Stopped++
	case Missed:
		c.Missed++
	default:
		c.Unverified++
	}
}

// Total returns the number of cells.
func (c Counts) Total() int { return c.Met + c.Stopped + c.Missed + c.Unverified }

// Failed returns "1 of 4" for cells of which one is not met.
func (c Counts) Failed() string {
	return words.Number(c.Total()-c.Met) + " of " + words.Number(c.Total())
}

// String returns "2 of 4".
func (c Counts) String() string { return words.Number(c.Met) + " of " + words.Number(c.Total()) }

// A ModelPart is what a model had to do with a run. Seal writes it with the plans.
type ModelPart struct {
	// Name is the model that answered last, if any did.
	Name string `json:"name,omitzero"`
	// Plan is the ID of its plan, or else Failure says in a sentence why there is none.
	Plan    string `json:"plan,omitzero"`
	Failure string `json:"failure,omitzero"`
	// Unverified is what the model said, in its own words.
	Unverified string       `json:"unverified,omitzero"`
	Usage      usage.Record `json:"ledger"`
}

// A ModelReport is a [ModelPart] with its usage added up.
type ModelReport struct {
	Name       string `json:"name,omitzero"`
	Plan       string `json:"plan,omitzero"`
	Failure    string `json:"failure,omitzero"`
	Unverified string `json:"unverified,omitzero" doc:"The model's own words, which nothing has checked"`
	usage.Bill
	Says string `json:"says"`
}

// An Origin says when a snapshot was taken, and from what. It is everything in
// a report that cannot be worked out again from the evidence.
type Origin struct {
	Run      string        `json:"run"`
	FrozenAt time.Time     `json:"frozen_at"`
	Catalogs []CatalogNote `json:"catalogs"`
	// Warnings are the catalog readers' remarks that bear on this request.
	Warnings []string `json:"warnings"`
	// Asked lists the shops at which unpaid checkouts were opened, sorted by supplier. A report
	// always has those whose terms are [Terms.Live], and also any that turned out to offer nothing.
	Asked []AskedShop `json:"asked,omitempty"`
}

// An AskedShop is one that was asked for quotes, and so was given the destination's address.
type AskedShop struct {
	Supplier string `json:"supplier"`
	// Contact names what else of the destination it was given, because it would not quote without: name, email or phone.
	Contact []string `json:"contact,omitempty"`
}

// A CatalogNote dates one catalog.
type CatalogNote struct {
	// Name is a file's base name, an upload's name, or an address without its query.
	Name string      `json:"name"`
	Kind CatalogKind `json:"kind" enum:"file,upload,shop,example"`
	Hash canon.Hash  `json:"hash"`
	// Dated is when the file was saved, the revision uploaded or the shop asked.
	Dated time.Time `json:"dated,omitzero"`
	// Offers counts all that it holds, and not only those that match.
	Offers int `json:"offers"`
}

// A CatalogKind is where a catalog lives, and so what a decision can check again.
type CatalogKind string

// The kinds of catalog.
const (
	FromFile    CatalogKind = "file"
	FromUpload  CatalogKind = "upload"
	FromShop    CatalogKind = "shop"
	FromExample CatalogKind = "example"
)
