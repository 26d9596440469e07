package service

import (
	"context"

	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
)

type (
	listenerKey struct{}
	noQuotesKey struct{}
)

// WithoutQuotes returns a context whose commands ask no shop, and go by catalogs and typed terms alone.
func WithoutQuotes(ctx context.Context) context.Context {
	return context.WithValue(ctx, noQuotesKey{}, true)
}

// WithListener returns a context whose commands give tell a sentence before a shop gets the
// buyer's address, and one for each shop that may be left with an open checkout.
func WithListener(ctx context.Context, tell func(sentence string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, tell)
}

// asker returns what asks the shops of a submission, or nil if this service asks none.
func (s *Service) asker(ctx context.Context, sub Submission) intake.Asker {
	if s.config.Asker == nil || ctx.Value(noQuotesKey{}) != nil {
		return nil
	}
	tell, _ := ctx.Value(listenerKey{}).(func(string))
	if tell == nil {
		tell = func(sentence string) { s.config.Log.InfoContext(ctx, "quotes", "notice", sentence) }
	}
	return s.config.Asker(sub.Dir != "", s.Now, tell)
}
