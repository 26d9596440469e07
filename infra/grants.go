package main

import (
	"slices"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// grant turns a function's declaration into its role's statements. The CDK's
// own grant methods would add deleting, tagging and scanning.
func (s *stack) grant(f deploy.Function) {
	allow := func(resources []string, condition map[string]any, actions ...string) {
		if len(resources) == 0 {
			return
		}
		props := &awsiam.PolicyStatementProps{Actions: jsii.Strings(actions...), Resources: jsii.Strings(resources...)}
		if condition != nil {
			props.Conditions = &condition
		}
		s.functions[f.Name].AddToRolePolicy(awsiam.NewPolicyStatement(props))
	}

	objects := func(prefix string) string { return *s.bucket.ArnForObjects(new(prefix + "/*")) }
	if readable := slices.Concat(f.Reads, f.Writes); len(readable) > 0 {
		allow(each(readable, objects), nil, "s3:GetObject")
		// A read of a missing key has no s3:prefix, and without this is a 403.
		allow([]string{*s.bucket.BucketArn()}, nil, "s3:ListBucket")
	}
	allow(each(f.Writes, objects), map[string]any{"Null": map[string]any{"s3:if-none-match": "false"}}, "s3:PutObject")

	records := func(collections []string, actions ...string) {
		if len(collections) > 0 {
			keys := each(collections, func(collection string) string { return collection + "/*" })
			allow([]string{*s.table.TableArn()}, map[string]any{"ForAllValues:StringLike": map[string]any{"dynamodb:LeadingKeys": keys}}, actions...)
		}
	}
	records(slices.Concat(f.Gets, f.Commits), "dynamodb:GetItem", "dynamodb:Query")
	// A transaction is authorised as the actions in it.
	records(f.Commits, "dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:ConditionCheckItem")

	if f.Verifies {
		allow([]string{*s.key.KeyArn()}, nil, "kms:GetPublicKey")
	}
	if f.Signs {
		allow([]string{*s.key.KeyArn()}, nil, "kms:Sign")
	}

	secret := func(granted bool, setting string) {
		if arn := s.options[setting]; granted && arn != "" {
			allow([]string{arn}, nil, "secretsmanager:GetSecretValue")
		}
	}
	secret(f.Pays, deploy.EnvPaymentSecret)
	secret(f.SignsIn, deploy.EnvClientSecretARN)
	secret(f.Shops, deploy.EnvUCPKeySecret)
	secret(f.Shops, deploy.EnvUCPCredentialsSecret)

	executions := func(machine string) string {
		return *s.FormatArn(&awscdk.ArnComponents{
			Service: new("states"), Resource: new("execution"), ArnFormat: awscdk.ArnFormat_COLON_RESOURCE_NAME,
			ResourceName: new(*s.machines[machine].StateMachineName() + ":*"),
		})
	}
	allow(each(f.Starts, func(machine string) string { return *s.machines[machine].StateMachineArn() }), nil, "states:StartExecution")
	allow(each(f.Starts, executions), nil, "states:DescribeExecution")
	allow(each(f.Stops, executions), nil, "states:StopExecution")
	allow(each(f.Invokes, func(function string) string { return *s.functions[function].FunctionArn() }), nil, "lambda:InvokeFunction")
}

func each(names []string, convert func(string) string) []string {
	converted := make([]string, len(names))
	for i, name := range names {
		converted[i] = convert(name)
	}
	return converted
}
