package main

import (
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"
)

// An exception is a rule of the AwsSolutions pack that one part of the stack does not follow.
type exception struct {
	// part begins the ids of the constructs that it covers.
	part, rule, reason string
}

const cdkOwn = "The CDK defines this function, which runs only while the stack deploys."

var exceptions = []exception{
	{"Evidence", "S1", "Objects are written once, by the role that their prefix names. Access logs would keep callers' addresses."},
	{"Page", "S1", "The bucket holds only the public page, and only CloudFront reads it."},
	{"Site", "CFR1", "Where a team works from is not known here."},
	{"Site", "CFR2", "A web ACL is billed while idle. The API is throttled, and checks sign-in."},
	{"Site", "CFR3", "Access logs would keep callers' addresses and sign-in codes. The API logs each request without them."},
	{"Site", "CFR4", "CloudFront's own certificate has no setting for the oldest TLS version."},
	{"Gateway", "APIG4", "The function verifies ID tokens itself, as it does on one machine, and some routes are public."},
	{"Users", "COG2", "An invited user must be able to sign in before setting up a second factor."},
	{"Users", "COG3", "Threat protection needs a plan that has no free tier. Nobody can sign themselves up."},
	{"Users", "COG8", "The Plus plan has no free tier. Nobody can sign themselves up."},
	{"RehearseMachine", "SF1", "Step Functions keeps every event for 90 days, and each task logs its run's id."},
	{"RehearseMachine", "SF2", "An execution's history times every task, and tracing needs a grant on all resources."},
	{"ApplyMachine", "SF1", "Step Functions keeps every event for 90 days, and the purchase has its own journal."},
	{"ApplyMachine", "SF2", "It has one task, and tracing needs a grant on all resources."},
	{"PaymentTokens", "SMG4", "Merchants issue the tokens, so nothing here can rotate them."},
	{"MerchantCredentials", "SMG4", "Merchants issue the credentials, so nothing here can rotate them."},
	{"AgentKey", "SMG4", "Merchants may have pinned the key, so it changes only when its operator says so."},
	{"Custom::CDKBucketDeployment", "IAM4", cdkOwn},
	{"Custom::CDKBucketDeployment", "IAM5", cdkOwn},
	{"Custom::CDKBucketDeployment", "L1", cdkOwn},
	{"AWS679f53fac002430cb0da5b7982bd2287", "IAM4", cdkOwn}, // the provider of every AwsCustomResource
	{"AWS679f53fac002430cb0da5b7982bd2287", "L1", cdkOwn},
}

// nag makes a synthesis fail if the stack breaks a rule with no reason given here.
func (s *stack) nag() {
	for _, part := range *s.Node().Children() {
		id := *part.Node().Id()
		for _, e := range exceptions {
			if strings.HasPrefix(id, e.part) {
				suppress(part, &cdknag.NagPackSuppression{Id: new("AwsSolutions-" + e.rule), Reason: &e.reason})
			}
		}
	}
	for _, function := range s.functions {
		suppress(function.Role(), &cdknag.NagPackSuppression{
			Id: new("AwsSolutions-IAM5"), Reason: new("Objects and executions are named as runs are made, so a grant names one prefix or one state machine."),
			AppliesTo: &[]any{&cdknag.RegexAppliesTo{Regex: new(`/^Resource::(<Evidence\w+\.Arn>\/[a-z]+\/|arn:.+:execution:<\w+\.Name>:)\*$/`)}},
		})
	}
	awscdk.Aspects_Of(s.Stack).Add(cdknag.NewAwsSolutionsChecks(&cdknag.NagPackProps{Reports: new(false)}), nil)
}

func suppress(part constructs.IConstruct, suppression *cdknag.NagPackSuppression) {
	cdknag.NagSuppressions_AddResourceSuppressions(part, &[]*cdknag.NagPackSuppression{suppression}, new(true))
}
