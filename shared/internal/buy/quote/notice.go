package quote

import (
	"net/url"
	"strings"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
)

// Notice returns the sentence that tells a person what a shop is about to get.
func Notice(shop string, to doc.Destination) string {
	return "Asking " + shop + " for quotes. " + Gets(to)
}

// Gets returns the sentence that says what an asked shop is sent.
func Gets(to doc.Destination) string {
	var parts []string
	for _, part := range [...][2]string{{"street", to.Street}, {"city", to.City}, {"region", to.Region}, {"postal code", to.PostalCode}, {"country", to.Country}} {
		if part[1] != "" {
			parts = append(parts, part[0])
		}
	}
	if parts == nil {
		return "It gets the items, in unpaid checkouts that are then cancelled."
	}
	return "It gets the items and your address (" + strings.Join(parts, ", ") + "), in unpaid checkouts that are then cancelled."
}

// Called names a supplier with the host that gets its checkouts, since a request may call a shop anything.
func Called(name, address string) string {
	at, err := url.Parse(address)
	if err != nil || strings.EqualFold(at.Host, name) || strings.EqualFold(at.Host+at.Path, name) {
		return name
	}
	return name + " (" + at.Host + ")"
}

func withoutPerson(to doc.Destination) doc.Destination {
	to.Name, to.Email, to.Phone = "", "", ""
	return to
}
