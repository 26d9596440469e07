// Package backend configures the service for AWS: evidence in S3, records in DynamoDB, the key in KMS, and state machines on Step
// Functions.
package backend

import (
	"cmp"
	"time"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud"
	"github.com/rehearsal/rehearsal/shared/internal/app/cloud/secrets"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/shops"
	"github.com/rehearsal/rehearsal/shared/internal/buy/ucp"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/policy"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign/kms"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/dynamo"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/s3"
)

// auditBytes is read from S3 and hashed in about six seconds at 40 MB a second,
// which leaves most of a request's 30 for reading the catalogs again.
const auditBytes = 256 << 20

// draftTime leaves room, in a request's 30 seconds, for the model's function to start.
const draftTime = 20 * time.Second

// Config returns all of a service's configuration but its Workers.
// What is wrong with the settings is noted in env.
func Config(env *cloud.Env) service.Config {
	bucket := s3.New(env.AWS, env.Need(deploy.EnvBucket))
	fetcher, err := shops.New(env.Get)
	env.Fault(err)
	var agent *ucp.Agent
	if err == nil {
		agent = secrets.Equip(env, fetcher.Agent())
	}
	maxValidFor, err := deploy.ParseMaxValidFor(env.Get(deploy.EnvMaxValidFor))
	env.Fault(err)
	maxRuns, err := deploy.ParseMaxRuns(env.Get(deploy.EnvMaxRuns))
	env.Fault(err)
	rules, err := policy.Load(env.Get(deploy.EnvRules))
	env.Fault(err)
	var assistant usage.Settings
	if env.Get(deploy.EnvModel) != "" {
		assistant, err = usage.ReadSettings(env.Get)
		env.Fault(err)
	}
	return service.Config{
		Deps: base.Deps{
			Evidence: bucket,
			Records:  dynamo.New(env.AWS, env.Need(deploy.EnvTable), time.Now),
			Signer:   kms.New(env.AWS, env.Need(deploy.EnvKey)),
			Rules:    rules, Now: time.Now, Log: env.Log, Timezone: cmp.Or(env.Get(deploy.EnvTimezone), "UTC"),
		},
		Workflows: map[string]runs.Workflow{purchases.Kind: newWorkflow(env.AWS, env.Need(deploy.EnvMachine(deploy.Rehearse)))},
		Assistant: models.Config{Settings: assistant, DraftTime: draftTime},
		Config:    purchases.Config{Asker: fetcher.Asker, Agent: agent, MaxValidFor: maxValidFor, AuditBytes: auditBytes},
		MaxRuns:   maxRuns, Transit: bucket, Links: bucket, Fetch: fetcher.Fetch,
	}
}
