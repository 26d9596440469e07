// Package apply starts the function that orders from real merchants. It alone
// can read their tokens. It links no model, and can sign no brief.
package apply

import (
	"context"
	"fmt"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud/secrets"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/fetch"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/dynamo"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/s3"
)

// Main serves invocations, and never returns.
func Main() { cloud.MainPaying(Open) }

// Open returns the handler for the given settings. It calls nothing yet.
func Open(getenv func(string) string) (cloud.Handler, error) {
	env := cloud.NewEnv(getenv)
	allowed, err := fetch.ParseAllowed(env.Get(deploy.EnvFetchAllow))
	env.Fault(err)
	secret, manager := env.Get(deploy.EnvPaymentSecret), secretsmanager.NewFromConfig(env.AWS)
	worker := &apply.Worker{
		Store:     apply.Store{Records: dynamo.New(env.AWS, env.Need(deploy.EnvTable), time.Now), Evidence: s3.New(env.AWS, env.Need(deploy.EnvBucket)), Now: time.Now},
		Wallet:    func(ctx context.Context) (ucp.Wallet, error) { return wallet(ctx, manager, secret) },
		Transport: ucp.Guarded(allowed), Agent: secrets.Equip(env, ucp.NewAgent(env.Get(deploy.EnvUCPProfile))),
	}
	return func(ctx context.Context, input []byte) ([]byte, error) {
		output, err := worker.Task(ctx, input)
		if err != nil {
			env.Log.ErrorContext(ctx, "a purchase was cut off", "input", string(input), "error", err)
		}
		return output, err
	}, env.Err()
}

func wallet(ctx context.Context, manager *secretsmanager.Client, arn string) (ucp.Wallet, error) {
	if arn == "" {
		return ucp.Wallet{}, fmt.Errorf("applying is off, so %s is not set", deploy.EnvPaymentSecret)
	}
	found, err := manager.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &arn})
	if err != nil {
		return ucp.Wallet{}, fmt.Errorf("read the payment tokens: %w", err)
	}
	return ucp.ParseWallet("The payment secret", aws.ToString(found.SecretString))
}
