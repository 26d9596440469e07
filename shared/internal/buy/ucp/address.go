package ucp

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

// resembles reports whether an address that a merchant shows is the one that was sent, however it is respelt.
// A postal service may know a town by another name, so a postal code stands for the city.
func (a Address) resembles(sent Address) bool {
	bare := func(text string) string { return strings.ReplaceAll(spaced(unaccented(text)), " ", "") }
	samePlace := bare(a.City) == bare(sent.City)
	if sent.PostalCode != "" {
		shown, given := bare(a.PostalCode), bare(sent.PostalCode)
		const zip = 5 // A ZIP code may gain or lose its last four digits.
		samePlace = shown == given || min(len(shown), len(given)) == zip && shown[:zip] == given[:zip]
	}
	// The protocol also lets a merchant give a country's name, which is not compared.
	country, err := language.ParseRegion(a.Country)
	otherCountry := err == nil && !strings.EqualFold(country.String(), sent.Country)
	return a.Country != "" && a.Street != "" && !otherCountry && samePlace && readStreet(a.Street).resembles(readStreet(sent.Street))
}

// A street is the first line of an address, with its words sorted by what they tell.
type street struct {
	house, letter string   // 12 and b, in "12B Main St"
	numbers       []string // the house's, and that of any apartment
	compass       []string
	kinds         []string // such as rd and ave
	names         []string
}

// spellings maps each word in some groups, such as "rd/road", to the first of its group.
func spellings(groups string) map[string]string {
	all := map[string]string{}
	for _, group := range strings.Fields(groups) {
		forms := strings.Split(group, "/")
		for _, form := range forms {
			all[form] = forms[0]
		}
	}
	return all
}

var (
	streetKinds = spellings(`st/street/str/strasse rd/road ave/avenue/av ln/lane dr/drive blvd/boulevard way/wy ct/court pl/place
		sq/square pkwy/parkway hwy/highway ter/terrace cir/circle cres/crescent rue via calle`)
	compassPoints = spellings(`n/north s/south e/east w/west ne/northeast nw/northwest se/southeast sw/southwest`)
	ordinals      = spellings(`1st/first 2nd/second 3rd/third 4th/fourth 5th/fifth 6th/sixth 7th/seventh 8th/eighth 9th/ninth
		10th/tenth 11th/eleventh 12th/twelfth`)
	apartmentWords = strings.Fields(`# apt apartment suite ste unit flat floor fl room rm building bldg`)

	// streetWord matches an ordinal, a number with any letter that belongs to it, or a word.
	streetWord = regexp.MustCompile(`\d+(?:st|nd|rd|th)\b|(\d+)([a-z]\b)?|[\pL\pM]+|#`)
	umlauts    = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")
)

// unaccented returns a text in lower case and without accents, as a carrier's label has it.
func unaccented(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) || r == '\'' || r == '’' {
			return -1
		}
		return r
	}, norm.NFKD.String(strings.ReplaceAll(strings.ToLower(text), "ß", "ss")))
}

func readStreet(text string) (s street) {
	const shortestName = 3 // in bytes, so that one Chinese character is enough
	var previous string
	for _, match := range streetWord.FindAllStringSubmatch(unaccented(text), -1) {
		word, number := match[0], match[1]
		ofApartment := slices.Contains(apartmentWords, previous)
		previous = word
		switch {
		case number != "":
			s.numbers = append(s.numbers, number)
			if s.house == "" && !ofApartment {
				s.house, s.letter = number, match[2]
			}
		case ofApartment || slices.Contains(apartmentWords, word):
		case compassPoints[word] != "":
			s.compass = append(s.compass, compassPoints[word])
		case streetKinds[word] != "":
			s.kinds = append(s.kinds, streetKinds[word])
		case ordinals[word] != "":
			s.names = append(s.names, ordinals[word])
		case len(word) >= shortestName && word != "the":
			s.names = append(s.names, umlauts.Replace(word))
		}
	}
	return s
}

// resembles reports whether a street is the one that was sent. A merchant may add or drop a part, and may not change one.
func (s street) resembles(sent street) bool {
	sameHouse := s.house == sent.house && (s.letter == sent.letter || s.letter == "" || sent.letter == "")
	return sameHouse && nested(s.numbers, sent.numbers) && nested(s.compass, sent.compass) && nested(s.kinds, sent.kinds) && s.sharesName(sent)
}

func (s street) sharesName(other street) bool {
	if len(other.names) == 0 {
		return len(s.names) == 0 // "North Street" has no name of its own.
	}
	const stem = 5 // "Hauptstraße" may come back as "Hauptstr." or "Haupt Str."
	for _, name := range other.names {
		letters := []rune(name)
		start := string(letters[:min(stem, len(letters))])
		if slices.ContainsFunc(s.names, func(shown string) bool {
			return shown == name || len(letters) >= stem && strings.HasPrefix(shown, start)
		}) {
			return true
		}
	}
	return false
}

// nested reports whether either list is a subset of the other.
func nested(a, b []string) bool {
	within := func(few, many []string) bool {
		return !slices.ContainsFunc(few, func(word string) bool { return !slices.Contains(many, word) })
	}
	return within(a, b) || within(b, a)
}

// readdressed reports whether a checkout goes elsewhere than the destination.
// Merchants respell streets and move an apartment's number, so of a street only the numbers count, in any order.
func (s *shopCall) readdressed(c *Checkout) bool {
	want := s.address()
	differ := func(a, b string, counts func(rune) bool) bool {
		bare := func(text string) string {
			return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !counts(r) }), ""))
		}
		a, b = bare(a), bare(b)
		return !strings.HasPrefix(a, b) && !strings.HasPrefix(b, a)
	}
	either := func(r rune) bool { return unicode.IsDigit(r) || unicode.IsLetter(r) }
	for _, method := range c.methods() {
		for _, got := range method.Destinations {
			if !method.isShipping() || got.ID != method.Selected {
				continue
			}
			otherCountry := len(got.Country) == 2 && differ(got.Country, want.Country, either)
			otherNumbers := differ(got.Street, want.Street, unicode.IsDigit) && !nested(readStreet(got.Street).numbers, readStreet(want.Street).numbers)
			if otherCountry || otherNumbers || differ(got.PostalCode, want.PostalCode, either) {
				return true
			}
		}
	}
	return false
}
