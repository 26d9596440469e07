package ucp

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// An envelope is the "ucp" member of a profile or a reply. Its lists are
// arrays in [Older] and keyed by name since, so each is read when it is wanted.
type envelope struct {
	Version      string                    `json:"version"`
	Supported    map[string]string         `json:"supported_versions"`
	Services     map[string]jsontext.Value `json:"services"`
	Capabilities jsontext.Value            `json:"capabilities"`
	Handlers     jsontext.Value            `json:"payment_handlers"`
}

// A capability is one version of something that a merchant can do.
type capability struct {
	Name    string         `json:"name"`
	Version string         `json:"version"`
	Config  jsontext.Value `json:"config"`
}

// A handler is a way in which a merchant takes payment.
type handler struct {
	ID   string `json:"id"`
	Name string `json:"name"` // in reverse-domain form, such as com.google.pay
	// Available is since [Current], and Schemas is in [Older]. Use [handler.types].
	Available []struct {
		Type string `json:"type"`
	} `json:"available_instruments"`
	Schemas []string `json:"instrument_schemas"`
}

// types returns the types of instrument that a handler takes, or none if it does not say.
func (h handler) types() (types []string) {
	for _, instrument := range h.Available {
		types = append(types, instrument.Type)
	}
	// A schema's address tells a type only if it is the protocol's own card.
	if slices.ContainsFunc(h.Schemas, func(s string) bool { return strings.HasPrefix(path.Base(s), "card_payment_instrument.") }) {
		types = append(types, "card")
	}
	return types
}

var lenient = jsontext.AllowInvalidUTF8(true)

func decode(data []byte, v any) bool { return json.Unmarshal(data, v, lenient) == nil }

// capabilities returns the versions of each capability that an envelope lists, by name.
func (e envelope) capabilities() map[string][]capability {
	byName := map[string][]capability{}
	var keyed map[string]jsontext.Value
	var listed []capability
	switch {
	case decode(e.Capabilities, &keyed):
		for name, value := range keyed {
			var versions []capability
			decode(value, &versions)
			byName[name] = versions
		}
	case decode(e.Capabilities, &listed):
		for _, c := range listed {
			byName[c.Name] = append(byName[c.Name], c)
		}
	}
	return byName
}

// handlers returns the handlers that stand beside an envelope, as in [Older], and then its own, by name.
func (e envelope) handlers(beside *Payment) (all []handler) {
	add := func(name string, value jsontext.Value) {
		// One that cannot be read whole still counts, or another would seem to be the only one.
		h := handler{}
		decode(value, &h)
		if name != "" {
			h.Name = name
		}
		if !slices.ContainsFunc(all, func(other handler) bool { return other.ID == h.ID && other.Name == h.Name }) {
			all = append(all, h)
		}
	}
	if beside != nil {
		for _, value := range beside.Handlers {
			add("", value)
		}
	}
	var keyed map[string][]jsontext.Value
	decode(e.Handlers, &keyed)
	for _, name := range slices.Sorted(maps.Keys(keyed)) {
		for _, value := range keyed[name] {
			add(name, value)
		}
	}
	return all
}

func (c *Checkout) envelope() (e envelope) {
	decode(c.UCP, &e)
	return e
}

// handlers returns the payment handlers that a checkout lists, in any release.
func (c *Checkout) handlers() []handler { return c.envelope().handlers(c.Payment) }

// has reports whether a checkout lists a capability as active.
func (c *Checkout) has(capability string) bool {
	_, listed := c.envelope().capabilities()[capability]
	return listed
}
