package shops

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/input/text"
)

const (
	profilePath = ucp.ProfilePath
	// wordsParameter, in a shop's address, is what to search its UCP catalog for.
	wordsParameter = "q"
	ucpPage        = 250
)

// RoundTrip sends UCP's requests within the visit's limits.
func (v *visit) RoundTrip(r *http.Request) (*http.Response, error) {
	request := fetch.Request{URL: r.URL.String(), Header: map[string]string{}}
	for name := range r.Header {
		request.Header[name] = r.Header.Get(name)
	}
	// A form is how an OAuth client asks for a token.
	request.Secret = r.Header.Get("Authorization") != "" || r.Header.Get("X-API-Key") != "" || r.Header.Get("Content-Type") == "application/x-www-form-urlencoded"
	var err error
	if r.Body != nil {
		defer r.Body.Close()
		if request.Body, err = io.ReadAll(r.Body); err != nil {
			return nil, err
		}
	}
	status := http.StatusOK
	data, err := v.Do(r.Context(), request)
	if no, ok := errors.AsType[*fetch.Error](err); ok && no.Kind == fetch.Answered && no.Status != 0 {
		status, data = no.Status, no.Body
	} else if err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: status, Header: http.Header{"Content-Type": {"application/json"}}, Body: io.NopCloser(bytes.NewReader(data))}, nil
}

func (v *visit) findUCP(ctx context.Context, address url.URL) (*ucp.Catalog, error) {
	found, err := ucp.FindCatalog(ctx, v.agent, v, address.String())
	if err == nil {
		v.shop = found.Profile
	} else if !absent(err) {
		return nil, err
	}
	return found, nil
}

type searchReply struct {
	Products   []jsontext.Value `json:"products"`
	Pagination struct {
		Cursor string `json:"cursor"`
		More   bool   `json:"has_next_page"`
	} `json:"pagination"`
	Messages []struct {
		Type    string `json:"type"`
		Content string `json:"content"`
	} `json:"messages"`
}

// ucp reads a whole UCP catalog. The protocol has no listing, and wants words or
// a filter, so this filters out nothing. Some shops take empty words instead.
func (v *visit) ucp(ctx context.Context, catalog *ucp.Catalog, transport string) (data []byte, err error) {
	if catalog == nil || !catalog.Searches(transport) {
		return nil, errAbsent
	}
	searches := []map[string]any{{"filters": map[string]any{"price": map[string]int{"min": 0}}}, {"query": ""}}
	if words := v.address.Query().Get(wordsParameter); words != "" {
		searches = []map[string]any{{"query": words}}
	}
	for _, search := range searches {
		if data, err = v.pages(ctx, catalog, transport, search); !absent(err) {
			return data, err
		}
		if errors.Is(err, ucp.ErrAgentRefused) {
			v.declined, _ = errors.AsType[*fetch.Error](err)
			return nil, v.declined
		}
	}
	v.declined = &fetch.Error{Kind: fetch.Answered, Cause: fmt.Sprintf(
		"its UCP catalog refused the search (%v); it may want words, as in ?%s=tent after the address, or an agent profile in %s", err, wordsParameter, deploy.EnvUCPProfile)}
	return nil, v.declined
}

func (v *visit) pages(ctx context.Context, catalog *ucp.Catalog, transport string, search map[string]any) ([]byte, error) {
	var all products
	paging, cursors := map[string]any{"limit": ucpPage}, map[string]bool{"": true}
	search["pagination"] = paging
	for n := 1; ; n++ {
		var reply searchReply
		data, err := catalog.Search(ctx, transport, search)
		if err == nil {
			err = reply.read(data)
		}
		if err != nil {
			return nil, failAfterFirstPage(err, n)
		}
		all.add(reply.Products)
		switch next := reply.Pagination; {
		case !next.More:
			return all.document(), nil
		case cursors[next.Cursor]:
			return nil, &fetch.Error{Cause: "it says that there are more products, and leads to no new page"}
		default:
			cursors[next.Cursor], paging["cursor"] = true, next.Cursor
		}
	}
}

// read takes in a reply. A shop says no with HTTP 200 and a message.
func (r *searchReply) read(data []byte) error {
	whole := decode(data, r)
	for _, message := range r.Messages {
		if message.Type == "error" {
			return said(message.Content)
		}
	}
	if !whole || r.Products == nil {
		return &fetch.Error{Kind: fetch.Answered, Cause: "it gave no list of products"}
	}
	return nil
}

func said(message string) error {
	return &fetch.Error{Kind: fetch.Answered, Cause: "it said " + text.Quote(message)}
}
