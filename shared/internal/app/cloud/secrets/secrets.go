// Package secrets gives a deployment's agent its key and merchants' credentials, from Secrets Manager.
package secrets

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// Equip gives an agent the secrets that the function's settings name, and returns it. It calls nothing yet.
func Equip(env *cloud.Env, agent *ucp.Agent) *ucp.Agent {
	manager := secretsmanager.NewFromConfig(env.AWS)
	if arn := env.Get(deploy.EnvUCPKeySecret); arn != "" {
		agent.Key = key{&secret{manager: manager, arn: arn, log: env.Log}}
	}
	if arn := env.Get(deploy.EnvUCPCredentialsSecret); arn != "" {
		credentials := &secret{manager: manager, arn: arn, log: env.Log}
		agent.Credentials = func(ctx context.Context) (ucp.Credentials, error) {
			text, err := credentials.read(ctx)
			if err != nil {
				return ucp.Credentials{}, err
			}
			return ucp.ParseCredentials("the credentials secret", text)
		}
	}
	return agent
}

// keepFor is how long a secret is cached.
const keepFor = time.Minute

type secret struct {
	manager *secretsmanager.Client
	arn     string
	log     *slog.Logger

	mu    sync.Mutex
	text  string
	until time.Time
}

// errUnread may reach a receipt, so the cause, which names the account and its roles, goes to the log alone.
var errUnread = errors.New("the deployment's secret did not come, and its log says why")

func (s *secret) read(ctx context.Context) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Now().Before(s.until) {
		return s.text, nil
	}
	found, err := s.manager.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &s.arn})
	if err != nil {
		s.log.ErrorContext(ctx, "could not read a secret", "secret", s.arn, "error", err)
		return "", errUnread
	}
	s.text, s.until = aws.ToString(found.SecretString), time.Now().Add(keepFor)
	return s.text, nil
}

// A key signs with a key that is derived from a secret.
type key struct{ *secret }

func (k key) Public(ctx context.Context) (sign.PublicKey, error) {
	text, err := k.read(ctx)
	if err != nil {
		return nil, err
	}
	return sign.FromSecret(text).Public(ctx)
}

func (k key) Sign(ctx context.Context, message []byte) ([]byte, error) {
	text, err := k.read(ctx)
	if err != nil {
		return nil, err
	}
	return sign.FromSecret(text).Sign(ctx, message)
}
