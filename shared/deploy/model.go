package deploy

import (
	"slices"
	"time"

	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
)

// Model is the function that calls a model. Only [WithModel] declares it.
const Model = "Model"

// The settings for models.
const (
	// EnvModel lists the models to try. While it is empty, none of the others is read.
	EnvModel = usage.EnvModel

	EnvAllowance    = usage.EnvAllowance
	EnvModelReserve = usage.EnvReserve
	EnvModelTurns   = usage.EnvTurns
	EnvModelTokens  = usage.EnvTokens
	EnvModelTime    = usage.EnvTime
)

// WithModel returns the functions of a deployment that has a model. The model's function
// has no access to records, so the others open and close its reservations.
func WithModel() []Function {
	settings := []string{EnvModel, EnvAllowance, EnvModelReserve, EnvModelTurns, EnvModelTokens, EnvModelTime}
	functions := Functions()
	for i := range functions {
		f := &functions[i]
		switch f.Name {
		case Seal:
			f.Reads = slices.Concat(f.Reads, []string{PrefixTicket, PrefixModel})
		case API, Job, Report, Fail:
			f.Reads, f.Writes = slices.Concat(f.Reads, []string{PrefixModel}), slices.Concat(f.Writes, []string{PrefixTicket})
			f.Commits = slices.Concat(f.Commits, []string{"allowance", "allowance-reservations"})
		}
		if f.Name == API || f.Name == Job {
			f.Options = slices.Concat(f.Options, settings)
		}
		if f.Name == API {
			f.Invokes = slices.Concat(f.Invokes, []string{Model})
		}
	}
	return append(functions, Function{
		Name: Model, MemoryMB: 1024, Timeout: 12 * time.Minute,
		Reads: []string{PrefixFreeze, PrefixTicket}, Writes: []string{PrefixModel}, Options: settings,
	})
}
