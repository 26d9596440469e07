package search

import (
	"math"
	"strconv"
	"strings"
)

// A unit has a sense, such as length, and a factor that converts it to that sense's base unit.
type unit struct {
	sense  string
	factor float64
}

// units holds the units by their spellings. The spellings in one string share a unit.
var units = func() map[string]unit {
	all := map[string]unit{}
	for spellings, u := range map[string]unit{
		"um micron microns": {"length", 1e-3}, "mm": {"length", 1}, "cm": {"length", 10}, "m meter meters metre metres": {"length", 1e3},
		`" in inch inches zoll`: {"length", 25.4}, "' ft foot feet": {"length", 304.8}, "yd yds yard yards": {"length", 914.4},
		"mg": {"weight", 1e-3}, "g gr gram grams gramm gsm": {"weight", 1}, "kg kilo": {"weight", 1e3}, "# lb lbs pound pounds": {"weight", 453.592},
		"oz ounce ounces floz": {"weight", 28.3495},
		"ul":                   {"volume", 1e-3}, "ml cc": {"volume", 1}, "cl": {"volume", 10}, "l ltr liter liters litre litres": {"volume", 1e3},
		"qt quart quarts": {"volume", 946.353}, "gal gallon gallons": {"volume", 3785.41},
		"mv": {"voltage", 1e-3}, "v volt volts": {"voltage", 1}, "kv": {"voltage", 1e3},
		"ma": {"current", 1e-3}, "a amp amps": {"current", 1}, "mah": {"charge", 1e-3}, "ah": {"charge", 1},
		"mw": {"power", 1e-3}, "w watt watts": {"power", 1}, "kw": {"power", 1e3},
		"mohm mohms": {"resistance", 1e-3}, "r ohm ohms": {"resistance", 1}, "k kohm kohms": {"resistance", 1e3}, "meg": {"resistance", 1e6},
		"p pf": {"capacitance", 1}, "n nf": {"capacitance", 1e3}, "u uf": {"capacitance", 1e6},
		"nh": {"inductance", 1}, "uh": {"inductance", 1e3}, "mh": {"inductance", 1e6},
		"hz": {"frequency", 1}, "khz": {"frequency", 1e3}, "mhz": {"frequency", 1e6}, "ghz": {"frequency", 1e9},
		"mb": {"data", 1}, "gb": {"data", 1e3}, "tb": {"data", 1e6},
		"lm lumen lumens": {"light", 1}, "iu": {"dose", 1},
		"%": {"share", 1}, "ply lagig": {"layers", 1}, "person persons people man personen": {"people", 1},
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			all[spelling] = u
		}
	}
	return all
}()

func (sc *scanner) digitsEnd(at int) int {
	for isDigit(sc.peek(at)) {
		at++
	}
	return at
}

// lettersEnd returns where the unit that starts at a position ends. An x before a digit is no part of it, as in 2inx60yd.
func (sc *scanner) lettersEnd(from int) int {
	if c := sc.peek(from); c == '"' || c == '%' || c == '#' || c == '\'' {
		return from + 1
	}
	at := from
	for isLetter(sc.peek(at)) && (sc.s[at] != 'x' || !isDigit(sc.peek(at+1))) {
		at++
	}
	return at
}

// fraction reads one such as 3/4 at a position. A pair such as 24/6 is none.
func (sc *scanner) fraction(at int) (value float64, end int) {
	slash := sc.digitsEnd(at)
	if slash == at || sc.peek(slash) != '/' {
		return 0, at
	}
	end = sc.digitsEnd(slash + 1)
	above, _ := strconv.Atoi(sc.s[at:slash])
	below, _ := strconv.Atoi(sc.s[slash+1 : end])
	if above == 0 || above >= below || below > 4 && below != 8 && below != 16 && below != 32 && below != 64 {
		return 0, at
	}
	return float64(above) / float64(below), end
}

// numeral reads a number such as 12, 7.5, 0,5, 5,000, 3/4 or 1-1/2 at a position.
func (sc *scanner) numeral(at int) (value float64, end int) {
	if value, end = sc.fraction(at); end > at {
		return value, end
	}
	end = sc.digitsEnd(at)
	digits := sc.s[at:end]
	for sc.peek(end) == ',' && sc.digitsEnd(end+1) == end+4 && digits != "0" {
		digits, end = digits+sc.s[end+1:end+4], end+4
	}
	switch c := sc.peek(end); {
	case (c == '.' || c == ',') && isDigit(sc.peek(end+1)):
		last := sc.digitsEnd(end + 1)
		digits, end = digits+"."+sc.s[end+1:last], last
	case c == ' ' || c == '-':
		if part, last := sc.fraction(end + 1); part > 0 {
			value, end = part, last
		}
	}
	whole, _ := strconv.ParseFloat(digits, 64) // These are digits, and too few to overflow.
	return whole + value, end
}

// scanNumber reads a number with its unit, if one stands here. It leaves a code that only starts with digits, such as 2N2222.
func (sc *scanner) scanNumber() bool {
	const longest = 12 // More digits than this are a code.
	start := sc.at
	bareDecimal := sc.s[start] == '.' && isDigit(sc.peek(start+1)) && !isLetter(sc.peek(start-1))
	if !isDigit(sc.s[start]) && !bareDecimal || sc.s[start] == '0' && isDigit(sc.peek(start+1)) || sc.digitsEnd(start)-start > longest {
		return false
	}
	value, end := sc.numeral(start)
	t := term{text: sc.s[start:end], kind: number, value: value}
	if t.stem = t.text; sc.digitsEnd(start) < end {
		t.stem = strconv.FormatFloat(value, 'f', -1, 64)
	}
	from := end
	if c := sc.peek(end); c == ' ' || c == '-' {
		from++
	}
	if strings.HasPrefix(sc.s[from:], "fl oz") {
		from += len("fl ")
	}
	last := sc.lettersEnd(from)
	letters := sc.s[from:last]
	u, measured := units[letters]
	if strings.HasPrefix(letters, "mohm") && sc.written[from] == 'M' {
		u = units["meg"]
	}
	if digits := sc.digitsEnd(last); measured && from == end && digits > last && len(letters) == 1 && digits-last <= 2 && sc.wordEnd(digits) == digits && u.sense != "current" {
		// In 4K7 and 3V3 the unit stands for the decimal point.
		t.value, _ = strconv.ParseFloat(t.text+"."+sc.s[last:digits], 64)
		t.stem, last = strconv.FormatFloat(t.value, 'f', -1, 64), digits
	}
	times := sc.peek(last) == 'x' && isDigit(sc.peek(last+1))
	whole := times || sc.wordEnd(last) == last
	switch {
	case measured && whole && !sc.isOtherWord(end, from, last):
		t.kind, t.sense, t.amount, t.text, end = measure, u.sense, t.value*u.factor, t.text+sc.s[from:last], last
		for _, area := range [...]string{"/m2", "/qm"} {
			if strings.HasPrefix(sc.s[end:], area) {
				end += len(area)
			}
		}
	case from == end && letters == "er" && whole: // German writes a pack of ten as "10er".
		t.kind, end = count, last
	case from == end && last > end && (!whole || len(letters) < 4 && lexicon[stem(letters)].role != container):
		return false
	}
	if sc.peek(end) == '/' && lexicon[stem(sc.s[end+1:sc.lettersEnd(end+1)])].role == container && (t.kind == number || letters == "m") {
		t.kind, t.sense = count, ""
	}
	if sc.add(t, end); sc.peek(end) == 'x' && isDigit(sc.peek(end+1)) {
		sc.at++
	}
	return true
}

// isOtherWord reports whether what looks like a unit, and stands apart from its number, is something else:
// the "in" of "3 in 1", the "#" of "3 #10" or a single letter that starts "A-frame".
func (sc *scanner) isOtherWord(numberEnd, from, last int) bool {
	if from == numberEnd {
		return false
	}
	switch letters := sc.s[from:last]; {
	case letters == "in":
		return sc.peek(last+1) == '1' && sc.wordEnd(last+1) == last+2
	case len(letters) == 1:
		return !isLetter(letters[0]) && letters != "%" || sc.peek(last) == '-'
	}
	return false
}

func (t *term) numeric() bool { return t.kind == number || t.kind == measure || t.kind == count }

// sameNumber reports whether two numeric terms say the same. A number with no unit agrees with the same number in any unit.
func sameNumber(x, y *term) bool {
	if x.kind == measure && y.kind == measure {
		return x.sense == y.sense && math.Abs(x.amount-y.amount) <= 1e-4*x.amount
	}
	return x.value == y.value && (x.kind == count) == (y.kind == count)
}

// key returns a string that is the same for equal amounts in different units.
func (t *term) key() string { return t.sense + strconv.FormatFloat(t.amount, 'g', 4, 64) }
