package openai

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/openai/openai-go/v3/option"

	"github.com/rehearsal/rehearsal/shared/internal/core/model"
)

// A response is a server's raw reply. Compatible servers send errors in shapes that the SDK would discard.
type response struct {
	status int
	body   []byte
}

// keep is middleware that fills in r, and has any body read as JSON, whatever it is labelled.
func (r *response) keep(request *http.Request, next option.MiddlewareNext) (*http.Response, error) {
	got, err := next(request)
	if err != nil {
		return nil, err
	}
	defer got.Body.Close()
	r.status = got.StatusCode
	if r.body, err = io.ReadAll(got.Body); err != nil {
		return nil, err
	}
	got.Body = io.NopCloser(bytes.NewReader(r.body))
	got.Header.Set("Content-Type", "application/json")
	return got, nil
}

// errorMessage returns the server's own words on what went wrong, as one line.
func (r *response) errorMessage() string {
	var shaped struct{ Error struct{ Message string } }
	_ = json.Unmarshal(r.body, &shaped) // Any other shape is shown whole.
	return strings.Join(strings.Fields(cmp.Or(shaped.Error.Message, string(r.body))), " ")
}

func (r *response) failure(err error) error {
	if r.status >= http.StatusMultipleChoices {
		return model.Classify(r.status, errors.New(r.errorMessage()))
	}
	return err
}
