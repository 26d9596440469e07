package quote

import (
	"net/url"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/quote/quoted"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

// Notice returns the sentence that tells a person what a shop is about to get.
func Notice(shop string, to doc.Destination) string {
	return "Asking " + shop + " for quotes. It gets " + gets(to)
}

// Forewarning is [Notice] for a request that is about to go to a server, which cannot tell the person in time.
func Forewarning(shops []string, to doc.Destination) string {
	notice := "The server may ask " + words.List(shops) + " for quotes. A shop that is asked gets " + gets(to)
	if contact := quoted.Contact(to); contact != nil {
		notice += " It gets your " + words.List(contact) + " only if it will not quote without."
	}
	return notice
}

func gets(to doc.Destination) string {
	var parts []string
	for _, part := range [...][2]string{{"street", to.Street}, {"city", to.City}, {"region", to.Region}, {"postal code", to.PostalCode}, {"country", to.Country}} {
		if part[1] != "" {
			parts = append(parts, part[0])
		}
	}
	if parts == nil {
		return "the items, in unpaid checkouts that are then cancelled."
	}
	return "the items and your address (" + strings.Join(parts, ", ") + "), in unpaid checkouts that are then cancelled."
}

// Called adds to a supplier's name the host that gets its checkouts, since a request may give a shop any name.
func Called(name, address string) string {
	at, err := url.Parse(address)
	if err != nil || at.Host == "" || strings.EqualFold(at.Host, name) || strings.EqualFold(at.Host+at.Path, name) {
		return name
	}
	return name + " (" + at.Host + ")"
}

func withoutPerson(to doc.Destination) doc.Destination {
	to.Name, to.Email, to.Phone = "", "", ""
	return to
}
