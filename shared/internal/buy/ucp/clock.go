package ucp

import (
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/calendar"
)

// Now returns the time from which the shop counts its delivery times. That is the real
// time, unless the shop is Rehearsal's sandbox and says that its clock stands at another.
func (q *Quoter) Now() calendar.Instant {
	for _, c := range q.shop.capabilities[SandboxCapability] {
		var config struct {
			Now time.Time `json:"now"`
		}
		if q.shop.loopback && decode(c.Config, &config) && !config.Now.IsZero() {
			return calendar.InstantOf(config.Now)
		}
	}
	return q.client.Now()
}
