package home

import (
	"context"
	"path/filepath"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

// agentKeyFile signs requests to merchants. It is made when one is first sent, and again if it is lost.
const agentKeyFile = "ucp-key.pem"

// Shops returns the way to shops from the data folder at dir, with its key and the environment's credentials.
func Shops(dir string, getenv func(string) string) (*shops.Shops, error) {
	live, err := shops.New(getenv)
	if err != nil {
		return nil, err
	}
	credentials, err := ucp.ParseCredentials(deploy.EnvUCPCredentials, getenv(deploy.EnvUCPCredentials))
	if err != nil {
		return nil, err
	}
	agent := live.Agent()
	agent.Key = sign.File(filepath.Join(dir, agentKeyFile))
	agent.Credentials = func(context.Context) (ucp.Credentials, error) { return credentials, nil }
	return live, nil
}
