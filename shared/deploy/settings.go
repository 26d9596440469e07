package deploy

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/store"
)

// The settings that the stack gives its functions, as environment variables.
const (
	EnvBucket = "REHEARSAL_BUCKET" // the evidence bucket's name
	EnvTable  = "REHEARSAL_TABLE"  // the records table's name
	EnvKey    = "REHEARSAL_KEY"    // the signing key's ARN

	// EnvTimezone is the default for a request that names no time zone.
	EnvTimezone = "REHEARSAL_TIMEZONE"
	// EnvMaxValidFor is the longest that a report may last, such as 72h.
	EnvMaxValidFor = "REHEARSAL_MAX_VALID_FOR"
	// EnvFetchAllow lists the hosts that catalogs may come from, besides public ones.
	EnvFetchAllow = "REHEARSAL_FETCH_ALLOW"
	// EnvFetchTimeout is how long reading one catalog may take, such as 25s.
	EnvFetchTimeout = "REHEARSAL_FETCH_TIMEOUT"
	// EnvUCPProfile is the URL of the agent profile that is shown to UCP merchants.
	EnvUCPProfile = "REHEARSAL_UCP_PROFILE"
	// EnvUCPCredentials holds merchants' API keys and OAuth clients, on one machine.
	EnvUCPCredentials = "REHEARSAL_UCP_CREDENTIALS"
	// EnvUCPCredentialsSecret is the ARN of the secret that holds them in a deployment, if it has one.
	EnvUCPCredentialsSecret = "REHEARSAL_UCP_CREDENTIALS_SECRET"
	// EnvUCPKeySecret is the ARN of the secret from which the key that signs requests to merchants is derived.
	EnvUCPKeySecret = "REHEARSAL_UCP_KEY_SECRET"
)

// UCPProfilePath is where a server has its agent profile for each release of UCP.
const UCPProfilePath = "/api/ucp-profile/{release}"

// EnvMachine returns the setting that holds a state machine's ARN.
func EnvMachine(name string) string { return "REHEARSAL_MACHINE_" + strings.ToUpper(name) }

// EnvFunction returns the setting that holds another function's ARN.
func EnvFunction(name string) string { return "REHEARSAL_FUNCTION_" + strings.ToUpper(name) }

// The key attributes of the records table. A partition key is COLLECTION/ORG,
// so that a permission on its beginning confines a role to a collection.
const (
	PartitionKey = store.PartitionKey
	SortKey      = store.SortKey
)

// DefaultMaxValidFor is the longest that a report may last, unless the operator says otherwise.
const DefaultMaxValidFor = 7 * 24 * time.Hour

// ParseMaxValidFor reads [EnvMaxValidFor], which is [DefaultMaxValidFor] if it is empty.
func ParseMaxValidFor(text string) (time.Duration, error) {
	longest, err := time.ParseDuration(cmp.Or(text, DefaultMaxValidFor.String()))
	if err != nil || longest < time.Second {
		return 0, fmt.Errorf("%q is not how long a report may last; write a time such as 30m or 72h", text)
	}
	return longest, nil
}

// ParseMaxRuns reads [EnvMaxRuns] for a deployment, where it is 5 if it is empty.
func ParseMaxRuns(text string) (int, error) {
	most, err := strconv.Atoi(cmp.Or(text, "5"))
	if err != nil || most < 0 || most > 1000 {
		return 0, fmt.Errorf("%q is not a number of runs; write one up to 1000, or 0 for no limit", text)
	}
	return most, nil
}
