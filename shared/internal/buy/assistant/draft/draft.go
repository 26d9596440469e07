// Package draft turns what a model read in a sentence into a request for a
// person to confirm. It freezes nothing, and calls no model.
package draft

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/request"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
	"github.com/rehearsal/rehearsal/shared/internal/core/refusal"
)

// MaxSentence is the most characters that a sentence may have.
const MaxSentence = 2000

// OutcomeFormat names the stored form of an [Outcome].
const OutcomeFormat = "rehearsal.model-draft/1"

// Work is a sentence to read, with the time and zone for relative dates such as "Friday".
type Work struct {
	Sentence string    `json:"sentence"`
	Now      time.Time `json:"now"`
	Timezone string    `json:"timezone"`
	// Fetch has the model get the sentence with a tool, so that the work takes two turns.
	Fetch bool `json:"fetch,omitzero"`
}

// An Outcome is the result of asking a model to read a sentence. Nothing in it is trusted.
type Outcome struct {
	Format string `json:"format"`
	Model  string `json:"model,omitzero"`
	// Either Reading or Failure is set. Detail is the provider's message about a failure.
	Reading *Reading `json:"reading,omitzero"`
	Failure string   `json:"failure,omitzero"`
	Detail  string   `json:"detail,omitzero"`
}

// A Reading is what a model found in a sentence. It has no place for a catalog or an address.
type Reading struct {
	Title    string `json:"title,omitzero" max:"100" jsonschema:"A few words that name the purchase."`
	Items    []Item `json:"items" max:"100" jsonschema:"What is to be bought. Empty if the sentence asks for nothing."`
	Budget   string `json:"budget,omitzero" max:"40" jsonschema:"The most to spend, with its ISO 4217 code, such as 200 USD. Leave it out if none is given."`
	Deadline string `json:"deadline,omitzero" max:"40" jsonschema:"When everything must have arrived, such as friday 18:00, tomorrow or 2027-06-11 18:00. Leave it out if none is given."`
	Country  string `json:"country,omitzero" max:"2" jsonschema:"The destination's ISO 3166 code, only if the sentence names the place."`
	Note     string `json:"note,omitzero" max:"500" jsonschema:"Anything that you assumed, or that the other keys cannot hold."`
}

// An Item is one thing that is wanted.
type Item struct {
	Item     string `json:"item" min:"1" max:"200" jsonschema:"Its name as a shop would list it, in the singular."`
	Quantity int64  `json:"quantity" min:"1" max:"1000000000"`
	Optional bool   `json:"optional,omitzero" jsonschema:"True only if the sentence says that it is nice to have, or to be bought only if it fits."`
}

// A Draft is a request that nobody has confirmed.
type Draft struct {
	Title string     `json:"title,omitzero"`
	Items []doc.Item `json:"items"`
	// These are spelt as a request takes them.
	Budget   string `json:"budget,omitzero" doc:"Such as 200.00 USD"`
	Deadline string `json:"deadline,omitzero" doc:"Such as 2027-06-11 18:00, or a date alone for the end of that day"`
	Timezone string `json:"timezone"`
	Country  string `json:"country,omitzero"`
	// Missing names the keys that the sentence does not give, and a request needs.
	Missing []string `json:"missing" enum:"budget,deadline"`
	// Unverified is the model's own remark.
	Unverified string `json:"unverified,omitzero" doc:"The model's own words"`
}

// Read checks a reading as a request would be checked. A refusal lists what is wrong with it.
func Read(w Work, reading Reading) (Draft, error) {
	d := Draft{
		Title: text.Clean(reading.Title), Budget: reading.Budget, Deadline: reading.Deadline, Timezone: w.Timezone, Country: reading.Country,
		Unverified: fmt.Sprintf("%.500s", text.Clean(reading.Note)),
	}
	for _, item := range reading.Items {
		d.Items = append(d.Items, doc.Item{Name: text.Clean(item.Item), Quantity: item.Quantity, Optional: item.Optional})
	}
	if d.Budget == "" {
		d.Missing = append(d.Missing, "budget")
	}
	if d.Deadline == "" {
		d.Missing = append(d.Missing, "deadline")
	}
	if len(d.Items) == 0 {
		return d, nil
	}
	r, found := request.Read("", []byte(d.YAML([]string{"offers.csv"})), request.Defaults{Now: w.Now, Timezone: w.Timezone})
	var problems refusal.Problems
	for _, p := range found {
		if !slices.Contains(d.Missing, p.Field) {
			problems.Add(refusal.Place{Field: p.Field}, p.Message, p.Remedy)
		}
	}
	if err := problems.Err(); err != nil {
		return Draft{}, err
	}
	if d.Country = r.Destination.Country; d.Budget != "" {
		d.Budget = r.Currency.Plain(r.Currency.Decimal(r.Budget)) + " " + r.Currency.Code
	}
	if d.Deadline != "" {
		// A date, so that what is confirmed today means the same next week.
		d.Deadline = strings.TrimSuffix(r.Zone.Time(r.Deadline).Format("2006-01-02 15:04"), " 23:59")
	}
	return d, nil
}

// YAML returns the draft as a request over some catalogs. A key that is still
// needed is left as a comment.
func (d Draft) YAML(catalogs []string) string {
	var b strings.Builder
	key := func(name, value, example string) {
		switch {
		case value != "":
			fmt.Fprintf(&b, "%s: %s\n", name, value)
		case example != "":
			fmt.Fprintf(&b, "# %s: needed, such as %s\n", name, example)
		}
	}
	key("title", quote(d.Title), "")
	b.WriteString("items:\n")
	for _, item := range d.Items {
		fmt.Fprintf(&b, "  - {item: %s, quantity: %d", quote(item.Name), item.Quantity)
		if item.Optional {
			b.WriteString(", optional: true")
		}
		b.WriteString("}\n")
	}
	key("budget", quote(d.Budget), "200 USD")
	key("deadline", quote(d.Deadline), "friday 18:00")
	key("timezone", quote(d.Timezone), "")
	if d.Country != "" {
		key("destination", "{country: "+quote(d.Country)+"}", "")
	}
	if len(catalogs) == 0 {
		key("catalogs", "", "[offers.csv]")
		return b.String()
	}
	b.WriteString("catalogs:\n")
	for _, catalog := range catalogs {
		fmt.Fprintf(&b, "  - %s\n", quote(catalog))
	}
	return b.String()
}

// quote keeps a value from being read as more YAML. Go's escapes are all YAML's too.
func quote(value string) string {
	if value == "" {
		return ""
	}
	return strconv.Quote(value)
}
