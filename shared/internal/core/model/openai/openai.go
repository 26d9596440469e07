// Package openai asks a model through OpenAI's Responses API or its Chat
// Completions API, at OpenAI or at any server that has one of them.
package openai

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	sdk "github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
)

const ownURL = "https://api.openai.com/v1"

var (
	// unreasoning matches OpenAI's models that do not reason.
	unreasoning = regexp.MustCompile(`^(ft:)?gpt-[34]|^chat|-chat`)
	// earlyReasoning matches those that reason and still take tools through Chat Completions.
	// They are asked there, since a restricted key may have no permission for Responses.
	earlyReasoning = regexp.MustCompile(`^(ft:)?(o[134]|gpt-5(\.[124])?)(-mini|-nano)?(-\d{4}-\d\d-\d\d)?(:|$)`)
)

// New returns the provider of a model. It reads nothing from the environment.
// An empty URL is OpenAI's own, and key may be empty.
func New(m usage.Model, key string, client *http.Client) (model.Provider, error) {
	address, err := url.Parse(cmp.Or(m.URL, ownURL))
	if err != nil {
		return nil, errors.New("the endpoint's address cannot be read")
	}
	options := []option.RequestOption{option.WithBaseURL(address.String()), option.WithHTTPClient(client), option.WithMaxRetries(0)}
	if key != "" {
		options = append(options, option.WithAPIKey(key))
	}
	host, reasons := strings.ToLower(address.Hostname()), !unreasoning.MatchString(m.ID)
	own := strings.HasSuffix(host, ".openai.com")
	needsResponses := own && reasons && !earlyReasoning.MatchString(m.ID)
	if m.API == usage.Responses || m.API == "" && needsResponses {
		return &responder{service: responses.NewResponseService(options...), id: m.ID, reasons: reasons}, nil
	}
	return &chat{service: sdk.NewChatCompletionService(options...), id: m.ID, own: own || strings.HasSuffix(host, ".openai.azure.com")}, nil
}
