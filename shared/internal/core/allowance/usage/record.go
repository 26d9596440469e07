package usage

import "fmt"

// A TokenCount is what went into a model, and what came out.
type TokenCount struct {
	Input  int64 `json:"input"`
	Output int64 `json:"output"`
}

// Total returns both kinds together.
func (t TokenCount) Total() int64 { return t.Input + t.Output }

// Plausible reports whether one call could have used t.
func (t TokenCount) Plausible() bool {
	const most = 1 << 31
	return t.Input >= 0 && t.Output >= 0 && t.Input < most && t.Output < most
}

// A Call is one request to a model.
type Call struct {
	Model string `json:"model"`
	Price Price  `json:"price"`
	// Tokens is the provider's own count. It is absent if the provider gave
	// none, and zero for a request that was turned away.
	Tokens *TokenCount `json:"tokens,omitzero"`
	Cost   Cost        `json:"cost"`
	// AtMost is the most that the call could have used. It is set only where the
	// provider rejected the model's reply, and so gave no Tokens.
	AtMost *TokenCount `json:"at_most,omitzero"`
	// Failure says in a few words why there was no reply.
	Failure string `json:"failure,omitzero"`
}

// A Record lists the calls that were made on one reservation, in order.
type Record struct {
	Reserved Cost   `json:"reserved"`
	Calls    []Call `json:"calls"`
}

// Check returns an error unless each call costs what its price and tokens give.
func (r Record) Check() error {
	for i, c := range r.Calls {
		var used TokenCount
		if c.Tokens != nil {
			used = *c.Tokens
		}
		if !used.Plausible() || !c.Price.exact() || c.Cost != c.Price.Of(used) {
			return fmt.Errorf("call %d does not cost what its price and tokens give", i+1)
		}
		if c.AtMost != nil && (c.Tokens != nil || !c.AtMost.Plausible()) {
			return fmt.Errorf("call %d has a bound on its tokens that it cannot have", i+1)
		}
	}
	return nil
}

// A Bill holds the totals of a [Record].
type Bill struct {
	Calls int `json:"calls"`
	// Tokens and Cost are of the calls whose usage is known.
	Tokens TokenCount `json:"tokens"`
	Cost   Cost       `json:"cost" doc:"US dollars, exactly"`
	// Unmetered counts the calls whose usage is missing.
	Unmetered int `json:"unmetered"`
	// Charged is what the allowance pays: Cost, and the most that each rejected call could
	// have cost. It is the whole reservation if any other call with a price is unmetered.
	Charged Cost `json:"charged" doc:"US dollars, exactly"`
}

// Bill adds up the calls.
func (r Record) Bill() Bill {
	b := Bill{Calls: len(r.Calls)}
	var rejected Cost
	for _, c := range r.Calls {
		switch {
		case c.Tokens != nil:
			b.Tokens.Input += c.Tokens.Input
			b.Tokens.Output += c.Tokens.Output
			b.Cost = b.Cost.Plus(c.Cost)
			continue
		case c.AtMost != nil:
			rejected = rejected.Plus(c.Price.Of(*c.AtMost))
		case c.Price != (Price{}):
			b.Charged = r.Reserved
		}
		b.Unmetered++
	}
	bounded := min(b.Cost.Plus(rejected), r.Reserved)
	b.Charged = max(b.Charged, bounded, b.Cost)
	return b
}
