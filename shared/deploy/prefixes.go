// Package deploy holds the names and declarations that the AWS infrastructure and the running code share.
package deploy

import "github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"

// The first part of every evidence key names who writes it,
// so that a permission on a prefix confines each writer.
const (
	PrefixFreeze   = "freeze"           // snapshots and manifests
	PrefixCatalog  = "catalog"          // the bytes of catalog revisions
	PrefixUpload   = "upload"           // files on their way in, which need not be kept
	PrefixExport   = "export"           // files on their way out, which need not be kept
	PrefixTicket   = usage.PrefixTicket // what a model may spend, and the mark that it may spend no more
	PrefixModel    = usage.PrefixModel  // a model's calls, and what came of them
	PrefixPropose  = "propose"          // proposed plans
	PrefixSeal     = "seal"             // the plans, conditions and shards as fixed
	PrefixSimulate = "simulate"         // journals
	PrefixVerify   = "verify"           // each shard's cells
	PrefixReport   = "report"           // reports, with all the cells and their index
)
