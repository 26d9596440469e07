package receipt

import (
	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/buy/merchant"
)

// recall takes in whether the merchant remembers a key that this journal has not sent.
// If it remembers a payment's, the next read that shows the order paid counts as that payment's answer.
func (c *course) recall(e *doc.Entry) {
	if e.Answer != doc.Done {
		return
	}
	c.earlier = true
	if e.Kind == merchant.RecallPay && c.payKey == "" {
		c.payKey = e.Key
	}
}
