// Package api starts the function that serves the HTTP API.
package api

import (
	"context"
	"errors"
	"runtime/debug"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/api"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud/backend"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud/gateway"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud/workers"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
)

// Main serves invocations, and never returns.
func Main() { cloud.Main(Open) }

// Open returns the handler for the given settings. It calls nothing yet.
func Open(getenv func(string) string) (cloud.Handler, error) {
	env := cloud.NewEnv(getenv)
	env.Need(deploy.EnvIssuer) // A deployment is never open to all.
	signIn, err := auth.SettingsFromEnv(getenv, clientSecret(env))
	env.Fault(err)
	config := backend.Config(env)
	if config.Rules != nil {
		env.Fault(signIn.Roles.Check(config.Rules.Roles()))
	}
	config.Applying = backend.Applying(env)
	config.Workers = workers.New(env.AWS, env.Need(deploy.EnvFunction(deploy.Job)))
	if len(config.Assistant.Settings.Models) > 0 {
		config.Assistant.Work = workers.New(env.AWS, env.Need(deploy.EnvFunction(deploy.Model))).Await
	}
	server := api.Config{Service: service.New(config), SignIn: auth.NewIssuer(signIn), Log: env.Log}
	if info, ok := debug.ReadBuildInfo(); ok {
		server.Version = info.Main.Version
	}
	return backend.SignFinishedPurchases(config, gateway.Handler(api.New(server))), env.Err()
}

// clientSecret reads the secret at each sign-in and renewal, so that a new value needs no deploy.
func clientSecret(env *cloud.Env) auth.Secret {
	arn := env.Get(deploy.EnvClientSecretARN)
	if arn == "" {
		return nil
	}
	secrets := secretsmanager.NewFromConfig(env.AWS)
	return func(ctx context.Context) (string, error) {
		found, err := secrets.GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &arn})
		if err != nil {
			return "", err
		}
		secret := strings.TrimSpace(aws.ToString(found.SecretString))
		if secret == "" || strings.HasPrefix(secret, `{"`) {
			return "", errors.New("the secret is empty or is JSON; store the client secret alone, as plain text")
		}
		return secret, nil
	}
}
