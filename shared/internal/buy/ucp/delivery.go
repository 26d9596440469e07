package ucp

import (
	"cmp"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// A Timing is how much a shipping option says of when it arrives.
type Timing int

// The timings.
const (
	TimeAbsent     Timing = iota // it says nothing about time
	TimeUnreadable               // it says something, which gives no latest arrival
	TimeRead
)

// Delivery returns the latest that an option says it arrives. Its timestamp rules, and otherwise the latest time in its
// description and title. zone is the destination's, and now is when the merchant said it, which "tomorrow" counts from.
func (o Option) Delivery(zone calendar.Zone, now calendar.Instant) (doc.Delivery, Timing) {
	today, _ := zone.Local(now)
	if year := o.Latest.Year(); year > 1970 && year < 9999 {
		at := calendar.InstantOf(o.Latest)
		date, _ := zone.Local(at)
		if date < today {
			return doc.Delivery{}, TimeUnreadable
		}
		return doc.Delivery{Unit: doc.OnDate, Date: date, At: at}, TimeRead
	}
	p := prose{today: today}
	description := strings.ToLower(html.UnescapeString(markup.ReplaceAllString(o.Prose(), " ")))
	for _, clause := range clauses(description + "\n" + strings.ToLower(o.Title)) {
		p.read(clause)
	}
	switch {
	case p.unclear:
		return doc.Delivery{}, TimeUnreadable
	case len(p.arrivals) > 0:
		return p.latest()
	case len(p.dispatches) > 0 || !o.Latest.IsZero() || !o.Earliest.IsZero() || slices.ContainsFunc(clauses(description), aboutTime.MatchString):
		return doc.Delivery{}, TimeUnreadable
	}
	return doc.Delivery{}, TimeAbsent
}

var markup = regexp.MustCompile(`<[^>]*>|[*_]`)

const (
	monthName = `(jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?`
	dayNumber = `(\d{1,2})(?:st|nd|rd|th)?\b`
	// sending matches the words that say when a parcel leaves the shop.
	sending  = `ships|shipped|(?:ship|sent|posted) (?:out|in|within|on|by|the|same|next|today|tomorrow)\b|d[ie]spatch|leaves`
	unitName = `(minute|min|hour|hr|h|day|week|wk|month)s?\b`
)

var (
	// aside matches words that have a time or a number in them, and are not about the delivery.
	aside = regexp.MustCompile(`\b(?:order(?:ed)?|placed) (?:within|in the next|by|before|today)\b.*?(?:\b(?:for|to|and)\b|[,;\n]|\. |$)|` +
		`\d+[ -]days? (?:free )?(?:returns?|refund|guarantee|warranty)|returns? (?:within|for|in) \d+ days|\d+ days a week|[$€£¥] ?[\d.,]*\d|` +
		`\d[\d.,]* ?(?:[$€£¥]|(?:usd|eur|gbp|cad|aud|kg|lbs?|oz|cm)\b)|\b24/7\b|\breal[ -]time\b|\bmon(?:day)? ?(?:-|to|through) ?(?:fri|sat|satur|sun)(?:day)?\b`)
	// clauseStart matches the first word of what is said about sending a parcel, or about its arrival.
	clauseStart = regexp.MustCompile(`\b(?:` + sending + `|arriv|deliver|then\b|plus\b)|[;\n+]`)
	dispatch    = regexp.MustCompile(`\b(?:` + sending + `|handling|process|production|prepar|made to order)`)
	toTheBuyer  = regexp.MustCompile(`\bto you`)
	openEnded   = regexp.MustCompile(`\bat least\b|\bor (?:more|longer|later)\b|\b(?:as (?:soon|early|fast|little) as|earliest|minimum of|more than|after) (?:\d|to|` + monthName + `)|(?:\d[.,]\d+ ?|(?:twen|thir|for|fif|six|nine)ty[ -]\w+ (?:\w+ )?)` + unitName)
	aboutTime   = regexp.MustCompile(`\d|[^\x00-\x{24f}\pP\pS\pZ]|\b(?:arriv|ships\b|dispatch|soon|when|eta\b|estimat|expect|var(?:y|ies)|delay|(?:back|pre)-?order|tb[acd]\b|time|` +
		`(?:hour|day|week|weekend|month|year|fortnight)s?\b|(?:mon|tues?|wed|wednes|thu|thurs?|fri|sat|satur|sun)(?:day)?\b|` + strings.Replace(monthName, "may|", "in may|", 1) + `|liefer|livr|entrega|consegna)`)

	span       = regexp.MustCompile(`\b(\d+|an?|one|two|three|four|five|six|seven|eight|nine|ten|next)(?:nd|rd)?[ -]?(business|working|work|calendar)?[ -]?(week)??` + unitName)
	isoDate    = regexp.MustCompile(`\b\d{4}-\d\d-\d\d`)
	monthFirst = regexp.MustCompile(`\b` + monthName + ` ` + dayNumber + `(?: ?(?:-|to|and|or) ?` + dayNumber + `)?(?:,? (\d{4}))?`)
	dayFirst   = regexp.MustCompile(`\b` + dayNumber + ` (?:of )?` + monthName + `(?:,? (\d{4}))?`)
	namedDay   = regexp.MustCompile(`\b(today|tonight|same[ -]day|day after tomorrow|tomorrow|overnight|(?:by|on|arrives|arriving|get it|or|to) (?:sun|mon|tues|wednes|thurs|fri|satur)day)\b`)
	dashes     = strings.NewReplacer("–", "-", "—", "-", "\u2011", "-", "\u00a0", " ", "\u202f", " ")
	numerals   = []string{"zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"}
	plusAfter  = regexp.MustCompile(`(\d)\+`)
)

// clauses cuts a text so that no part speaks of both the sending and the arrival.
func clauses(text string) []string {
	text = plusAfter.ReplaceAllString(aside.ReplaceAllString(dashes.Replace(text), " "), "$1 or more")
	return strings.Split(clauseStart.ReplaceAllString(text, "\x00$0"), "\x00")
}

// prose gathers the times in a merchant's words.
type prose struct {
	today      calendar.Date
	dispatches []doc.Delivery // when the parcel is sent
	arrivals   []doc.Delivery
	unclear    bool
}

func (p *prose) read(clause string) {
	times := p.dates(clause)
	if len(times) == 0 {
		times = p.namedDays(clause) // In "Friday, June 11" the date says it all.
	}
	times = append(times, p.spans(clause)...)
	p.unclear = p.unclear || openEnded.MatchString(clause)
	if dispatch.MatchString(clause) && !toTheBuyer.MatchString(clause) {
		p.dispatches = append(p.dispatches, times...)
	} else {
		p.arrivals = append(p.arrivals, times...)
	}
}

// spans returns the lengths of time in a clause. Of "5-7 days" only the late end stands before the unit.
func (p *prose) spans(clause string) (all []doc.Delivery) {
	for _, m := range span.FindAllStringSubmatch(clause, -1) {
		number, working, unit := m[1], m[2] != "" && m[2] != "calendar" || m[3] != "", m[4]
		n, err := strconv.ParseInt(number, 10, 16)
		if err != nil {
			n = int64(max(1, slices.Index(numerals, number)))
		}
		d := doc.Delivery{Unit: doc.Days, Count: n}
		switch {
		case err != nil && number[0] <= '9', number == "next" && unit != "day", working && unit != "day":
			p.unclear = true
		case working:
			d.Unit = doc.BusinessDays
		case unit == "month":
			d.Count = 31 * n
		case unit[0] == 'w':
			d.Count = 7 * n
		case unit[0] == 'h':
			d = doc.Delivery{Unit: doc.Minutes, Count: 60 * n}
		case unit[0] == 'm':
			d.Unit = doc.Minutes
		}
		all = append(all, d)
	}
	return all
}

func (p *prose) dates(clause string) (all []doc.Delivery) {
	add := func(date calendar.Date, ok bool) {
		p.unclear = p.unclear || !ok || date < p.today
		all = append(all, doc.Delivery{Unit: doc.OnDate, Date: date})
	}
	for _, text := range isoDate.FindAllString(clause, -1) {
		t, err := time.Parse(time.DateOnly, text)
		add(calendar.DateOf(t), err == nil)
	}
	for _, m := range dayFirst.FindAllStringSubmatch(clause, -1) {
		add(p.date(m[2], m[1], m[3]))
	}
	for _, m := range monthFirst.FindAllStringSubmatch(dayFirst.ReplaceAllString(clause, " "), -1) {
		add(p.date(m[1], cmp.Or(m[3], m[2]), m[4]))
	}
	return all
}

// date returns a day of a month. With no year it is the next such day, unless that is so far off that the last one was meant.
func (p *prose) date(month, day, year string) (calendar.Date, bool) {
	const farOff = 300 // days
	thisYear := time.Unix(int64(p.today)*calendar.Day, 0).UTC().Year()
	for y := thisYear; y <= thisYear+1; y++ {
		t, err := time.Parse("Jan 2 2006", month[:3]+" "+day+" "+cmp.Or(year, strconv.Itoa(y)))
		if date := calendar.DateOf(t); err == nil && date >= p.today {
			return date, year != "" || date < p.today+farOff
		}
	}
	return 0, false
}

func (p *prose) namedDays(clause string) (all []doc.Delivery) {
	for _, name := range namedDay.FindAllString(clause, -1) {
		d := doc.Delivery{Unit: doc.OnDate, Date: p.today}
		switch name {
		case "today", "tonight", "same day", "same-day":
		case "tomorrow":
			d.Date++
		case "day after tomorrow":
			d.Date += 2
		case "overnight":
			d = doc.Delivery{Unit: doc.Days, Count: 1}
		default: // A weekday that is today's may mean next week's.
			for d.Date++; !strings.HasSuffix(name, strings.ToLower(d.Date.Weekday().String())); {
				d.Date++
			}
		}
		all = append(all, d)
	}
	return all
}

// latest returns the latest arrival. A length of time counts from when the parcel is sent, if that is given.
func (p *prose) latest() (doc.Delivery, Timing) {
	byLength := func(a, b doc.Delivery) int { return cmp.Compare(p.minutes(a), p.minutes(b)) }
	d := slices.MaxFunc(p.arrivals, byLength)
	if len(p.dispatches) > 0 && d.Unit != doc.OnDate {
		sent := slices.MaxFunc(p.dispatches, byLength)
		days := func(d doc.Delivery) int64 { return (p.minutes(d) + minutesInDay - 1) / minutesInDay }
		switch sent.Unit {
		case d.Unit:
			d.Count += sent.Count
		case doc.OnDate:
			d = doc.Delivery{Unit: doc.OnDate, Date: sent.Date + calendar.Date(days(d))}
		default:
			d = doc.Delivery{Unit: doc.Days, Count: days(sent) + days(d)}
		}
	}
	if p.minutes(d)*calendar.Minute > doc.MaxDelay {
		return doc.Delivery{}, TimeUnreadable
	}
	return d, TimeRead
}

const minutesInDay = calendar.Day / calendar.Minute

// minutes returns the most that a delivery can take, with a weekend for every five working days or part of five.
func (p *prose) minutes(d doc.Delivery) int64 {
	switch d.Unit {
	case doc.Minutes:
		return d.Count
	case doc.Days:
		return d.Count * minutesInDay
	case doc.BusinessDays:
		return (d.Count + (d.Count+4)/5*2) * minutesInDay
	default:
		return int64(d.Date-p.today+1) * minutesInDay
	}
}
