package deploy

import (
	"slices"
	"time"
)

// The functions. Each is built from functions/NAME, in lower case, and a state
// machine's file calls it ${NAMEFunction}.
const (
	API      = "API"
	Job      = "Job"
	Propose  = "Propose"
	Seal     = "Seal"
	Simulate = "Simulate"
	Verify   = "Verify"
	Report   = "Report"
	Fail     = "Fail"
)

// Rehearse is the state machine of a run.
const Rehearse = "Rehearse"

// A Function declares a Lambda function. Its role may do what is listed here
// and write its own log, and nothing else.
type Function struct {
	Name     string
	MemoryMB int
	// DiskMB is the room for temporary files, if Lambda's 512 is too little.
	DiskMB  int
	Timeout time.Duration

	// Reads and Writes are prefixes of evidence. A writer also reads what it
	// writes, to tell an identical retry from other bytes. Nobody replaces or deletes.
	Reads, Writes []string
	// Gets and Commits are collections of records, in which * stands for any
	// text. A function also gets what it commits.
	Gets, Commits []string
	// Verifies allows reading the public key, and Signs using the private one.
	Verifies, Signs bool
	// Pays allows reading the merchants' tokens.
	Pays bool
	// SignsIn allows reading the secret of the issuer's client.
	SignsIn bool
	// Shops allows reading the key that signs requests to merchants, and the credentials that they have given.
	Shops bool
	// Starts and Stops are state machines, and Invokes are functions.
	Starts, Stops, Invokes []string
	// Options are the settings that it reads besides those that its grants imply.
	Options []string
}

// Functions returns every function of a deployment.
func Functions() []Function {
	const longest = 15 * time.Minute
	var (
		// A function has a whole processor from this size up.
		oneCPU     = 1769
		grid       = []string{PrefixFreeze, PrefixSeal}
		finished   = []string{PrefixSeal, PrefixSimulate, PrefixReport}
		runRecords = []string{"runs", "unfinished-runs"}
		serving    = []string{EnvTimezone, EnvMaxValidFor, EnvFetchAllow, EnvFetchTimeout, EnvUCPProfile, EnvMaxRuns, EnvRules, EnvModel}
	)
	return []Function{
		{
			Name: API, MemoryMB: 2048, Timeout: 29 * time.Second,
			// A presigned link has the permissions of the role that made it, so the API must read exports.
			Reads: append([]string{PrefixExport}, finished...), Writes: []string{PrefixFreeze, PrefixCatalog, PrefixUpload},
			Commits: []string{"*"}, Verifies: true, Signs: true, SignsIn: true, Shops: true,
			Starts: []string{Rehearse, Apply}, Stops: []string{Rehearse}, Invokes: []string{Job},
			Options: append([]string{EnvApply, EnvIssuer, EnvClientID, EnvOrgClaim, EnvGroupsClaim, EnvRoleMap, EnvPrompt, EnvPlatform, EnvMCPScope, EnvPublicURL}, serving...),
		},
		{
			// A new account may give a function no more memory than this.
			Name: Job, MemoryMB: 3008, DiskMB: 4096, Timeout: longest,
			Reads: append([]string{PrefixUpload}, finished...), Writes: []string{PrefixFreeze, PrefixCatalog, PrefixExport},
			Gets:     []string{"decisions", "decision-parts", "approvals", "brief-issuers", "allowance-reservations", "purchase*"},
			Commits:  append([]string{"jobs", "catalogs", "revisions-*", "layouts", "matches", "purchase-families", "run-keys", "asks", "ask-series", "runs-in-flight"}, runRecords...),
			Verifies: true, Shops: true, Starts: []string{Rehearse}, Options: serving,
		},
		{Name: Propose, MemoryMB: 3008, Timeout: longest, Reads: []string{PrefixFreeze}, Writes: []string{PrefixPropose}},
		{Name: Seal, MemoryMB: 3008, Timeout: longest, Reads: []string{PrefixFreeze, PrefixPropose}, Writes: []string{PrefixSeal}},
		{Name: Simulate, MemoryMB: oneCPU, Timeout: longest, Reads: grid, Writes: []string{PrefixSimulate}},
		{Name: Verify, MemoryMB: oneCPU, Timeout: longest, Reads: append([]string{PrefixSimulate}, grid...), Writes: []string{PrefixVerify}},
		{
			Name: Report, MemoryMB: 3008, DiskMB: 4096, Timeout: longest,
			Reads: append([]string{PrefixVerify}, grid...), Writes: []string{PrefixReport}, Commits: append([]string{"expiries"}, runRecords...),
		},
		{Name: Fail, MemoryMB: 256, Timeout: time.Minute, Commits: runRecords, Options: []string{EnvModel}},
		{
			Name: Apply, MemoryMB: oneCPU, Timeout: longest, Pays: true, Shops: true, Reads: []string{PrefixFreeze},
			Gets: []string{"decisions", "decision-parts"}, Commits: []string{"purchase-lines", "unfinished-purchases"},
			Options: []string{EnvFetchAllow, EnvUCPProfile},
		},
	}
}

// Settings returns the names of all the settings that f is given, in order.
func (f Function) Settings() []string {
	names := slices.Clone(f.Options)
	if len(f.Reads)+len(f.Writes) > 0 {
		names = append(names, EnvBucket)
	}
	if len(f.Gets)+len(f.Commits) > 0 {
		names = append(names, EnvTable)
	}
	if f.Verifies || f.Signs {
		names = append(names, EnvKey)
	}
	if f.SignsIn {
		names = append(names, EnvClientSecretARN)
	}
	if f.Pays {
		names = append(names, EnvPaymentSecret)
	}
	if f.Shops {
		names = append(names, EnvUCPKeySecret, EnvUCPCredentialsSecret)
	}
	for _, machine := range slices.Concat(f.Starts, f.Stops) {
		names = append(names, EnvMachine(machine))
	}
	for _, function := range f.Invokes {
		names = append(names, EnvFunction(function))
	}
	slices.Sort(names)
	return slices.Compact(names)
}
