package brief

import (
	"bytes"
	_ "embed" // the page's template
	"html/template"
	"strings"
	"sync"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/report"
	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

//go:embed page.html
var pageText string

var pageTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("brief").Funcs(template.FuncMap{
		"local":  func(t time.Time) string { return t.Format("Mon, Jan 2, 2006, 3:04 PM") },
		"utc":    func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") },
		"number": words.Number[int],
		"units":  words.Number[int64],
		"count":  words.Count[int],
		"join":   strings.Join,
	}).Parse(pageText))
})

type printout struct {
	*Brief
	// Expiry is the brief's, in the request's zone.
	Expiry time.Time
	List   *orders.BuyingList
	// Fallbacks has the lists of the plan's first fallbacks, which are all of them unless the plan is very large.
	Fallbacks []*orders.BuyingList
}

// Unlisted returns the sentences of the fallbacks whose lists the page has no room for.
func (p printout) Unlisted() []string {
	return p.Results.Fallbacks[min(len(p.Fallbacks), len(p.Results.Fallbacks)):]
}

// Robustness says through how many mishaps the plan still delivers. Reports of the first rules do not store that sentence.
func (p printout) Robustness() string { return report.Robustness(&p.Request, &p.Results) }

// Failures returns the groups of stress conditions under which the plan fails.
func (p printout) Failures() []doc.Group {
	var failed []doc.Group
	for _, group := range p.Results.Groups {
		if group.Example.Outcome != doc.Met {
			failed = append(failed, group)
		}
	}
	return failed
}

// Render returns the printable page of a brief for a plan, in this release's layout and wording.
func (b *Brief) Render(s *doc.Snapshot, p *doc.Plan) ([]byte, error) {
	page := bytes.NewBufferString(pageOpens)
	expiry := s.Zone("").Time(calendar.InstantOf(b.ExpiresAt))
	err := pageTemplate().Execute(page, printout{Brief: b, Expiry: expiry, List: orders.Of(s, p), Fallbacks: fitting(orders.Fallbacks(s, p, 1))})
	// A copy of the page may be given other line endings, so it is compared without carriage returns.
	return bytes.ReplaceAll(page.Bytes(), []byte("\r"), nil), err
}

// maxFallbackBytes bounds the names in a page's lists of fallbacks. A brief is stored in one
// transaction with its page, which long titles, repeated in every list, could overfill.
const maxFallbackBytes = 300 << 10

// fitting returns the first of some lists, and as many more as the page has room for.
func fitting(lists []*orders.BuyingList) []*orders.BuyingList {
	bytesLeft := maxFallbackBytes
	for n, list := range lists {
		for i := range list.Orders {
			if link := list.Orders[i].Cart; link != nil {
				bytesLeft -= len(link.URL)
			}
			for _, line := range list.Orders[i].Lines {
				bytesLeft -= len(line.SKU) + len(line.Title) + len(line.Item)
			}
		}
		if bytesLeft < 0 {
			return lists[:max(n, 1)]
		}
	}
	return lists
}
