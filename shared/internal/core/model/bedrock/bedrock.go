// Package bedrock asks a model through Amazon Bedrock's Converse API.
package bedrock

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/document"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/model"
)

type provider struct {
	client *bedrockruntime.Client
	id     string
}

// New returns the provider of a model, whose own URL and region beat the configuration's.
func New(config aws.Config, m usage.Model) model.Provider {
	return &provider{id: m.ID, client: bedrockruntime.NewFromConfig(config, func(o *bedrockruntime.Options) {
		o.Retryer, o.RetryMaxAttempts = aws.NopRetryer{}, 0
		if config.HTTPClient == nil {
			o.HTTPClient = model.HTTPClient(nil)
		}
		if m.URL != "" {
			o.BaseEndpoint = &m.URL
		}
		if m.Region != "" {
			o.Region = m.Region
		}
	})}
}

func (p *provider) Ask(ctx context.Context, r model.Request) (model.Reply, error) {
	in := &bedrockruntime.ConverseInput{
		ModelId:         &p.id,
		System:          []types.SystemContentBlock{&types.SystemContentBlockMemberText{Value: r.System}},
		InferenceConfig: &types.InferenceConfiguration{MaxTokens: new(int32(r.MaxTokens))},
		ToolConfig:      &types.ToolConfiguration{},
	}
	p.advise(in)
	for _, spec := range r.Tools {
		schema := object(spec.Schema)
		if strings.Contains(p.id, "amazon.nova") {
			// Nova takes only type, properties and required at the top. The tool still refuses extra keys.
			delete(schema, "additionalProperties")
		}
		in.ToolConfig.Tools = append(in.ToolConfig.Tools, &types.ToolMemberToolSpec{Value: types.ToolSpecification{
			Name: &spec.Name, Description: &spec.Description, InputSchema: &types.ToolInputSchemaMemberJson{Value: document.NewLazyDocument(schema)},
		}})
	}
	for _, m := range r.Messages {
		in.Messages = append(in.Messages, message(m))
	}
	out, err := p.client.Converse(ctx, in)
	if err != nil {
		return model.Reply{}, failure(err)
	}
	return reply(out)
}

// firstNova matches the first generation of Nova, whose ids have no number after the name.
var firstNova = regexp.MustCompile(`amazon\.nova-[a-z]`)

// advise sets what AWS advises for Nova when it calls tools. Only the first generation is given topK.
// Other models keep their defaults, since some refuse a temperature.
func (p *provider) advise(in *bedrockruntime.ConverseInput) {
	if strings.Contains(p.id, "amazon.nova") {
		in.InferenceConfig.Temperature = new(float32(0))
	}
	if firstNova.MatchString(p.id) {
		in.AdditionalModelRequestFields = document.NewLazyDocument(map[string]any{"inferenceConfig": map[string]any{"topK": 1}})
	}
}

// object decodes a JSON object, which the loop has checked.
func object(text []byte) map[string]any {
	members := map[string]any{}
	_ = json.Unmarshal(text, &members) // A number that is out of range is left out.
	return members
}

func failure(err error) error {
	response, sent := errors.AsType[*smithyhttp.ResponseError](err)
	switch {
	case sent:
		return model.Classify(response.HTTPStatusCode(), err)
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return model.Classify(0, err)
	}
	// The SDK gives a ResponseError for whatever happens once it has tried to send.
	return &model.Failure{Reason: "it is not set up", Unbilled: true, Err: err}
}
