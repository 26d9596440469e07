package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/test/aws/template"
)

// who returns the functions whose roles allow a call. The answers that follow
// are written out, so that a change to a declaration must be made twice.
func who(c template.Call) string {
	var names []string
	for _, f := range deploy.Functions() {
		if plain.Role(plain.Function(f.Name)).Allows(c) {
			names = append(names, f.Name)
		}
	}
	return strings.Join(names, " ")
}

func only(t *testing.T, want, action, resource string, context map[string]string) {
	t.Helper()
	if got := who(template.Call{Action: action, Resource: resource, Context: context}); got != want {
		t.Errorf("%s on %s %v is allowed to %q, want %q", action, resource, context, got, want)
	}
}

func TestWhoWritesAndReadsEvidence(t *testing.T) {
	bucket := plain.ARN(plain.One("S3::Bucket", "Evidence"))
	for prefix, want := range map[string]struct{ writers, readers string }{
		"freeze":   {"API Job", "API Job Propose Seal Simulate Verify Report Apply"},
		"catalog":  {"API Job", "API Job"},
		"upload":   {"API", "API Job"},
		"export":   {"Job", "API Job"},
		"propose":  {"Propose", "Propose Seal"},
		"seal":     {"Seal", "API Job Seal Simulate Verify Report"},
		"simulate": {"Simulate", "API Job Simulate Verify"},
		"verify":   {"Verify", "Verify Report"},
		"report":   {"Report", "API Job Report"},
		"other":    {},
	} {
		object := bucket + "/" + prefix + "/acme/report/a"
		only(t, want.writers, "s3:PutObject", object, map[string]string{"s3:if-none-match": "*"})
		only(t, "", "s3:PutObject", object, nil)
		only(t, want.readers, "s3:GetObject", object, nil)
	}
	only(t, "API Job Propose Seal Simulate Verify Report Apply", "s3:ListBucket", bucket, nil)
}

func TestWhoWritesAndReadsRecords(t *testing.T) {
	table := plain.ARN(plain.One("DynamoDB::Table", ""))
	for collection, want := range map[string]struct{ writers, readers string }{
		"decisions":              {"API", "API Job Apply"},
		"decision-parts":         {"API", "API Job Apply"},
		"purchase-lines":         {"API Apply", "API Job Apply"},
		"purchase-heads":         {"API", "API Job"},
		"purchase-requests":      {"API", "API Job"},
		"unfinished-purchases/1": {"API Apply", "API Apply"},
		"approvals":              {"API", "API Job"},
		"brief-issuers":          {"API", "API Job"},
		"asks":                   {"API Job", "API Job"},
		"ask-series":             {"API Job", "API Job"},
		"runs":                   {"API Job Report Fail", "API Job Report Fail"},
		"unfinished-runs/1":      {"API Job Report Fail", "API Job Report Fail"},
		"expiries":               {"API Report", "API Report"},
		"catalogs":               {"API Job", "API Job"},
		"revisions-0f":           {"API Job", "API Job"},
		"jobs":                   {"API Job", "API Job"},
	} {
		// An organisation's name must not open another collection.
		key := map[string]string{"dynamodb:LeadingKeys": collection + "/runs"}
		for _, action := range []string{"PutItem", "DeleteItem", "ConditionCheckItem"} {
			only(t, want.writers, "dynamodb:"+action, table, key)
		}
		only(t, want.readers, "dynamodb:GetItem", table, key)
		only(t, want.readers, "dynamodb:Query", table, key)
	}
}

func TestWhoSignsStartsAndInvokes(t *testing.T) {
	key, machine := plain.ARN(plain.One("KMS::Key", "")), plain.One("StepFunctions::StateMachine", deploy.Rehearse)
	execution := strings.Replace(plain.ARN(machine), "stateMachine", "execution", 1) + ":a"
	only(t, "API", "kms:Sign", key, nil)
	only(t, "API Job", "kms:GetPublicKey", key, nil)
	only(t, "API Job", "states:StartExecution", plain.ARN(machine), nil)
	only(t, "API Job", "states:DescribeExecution", execution, nil)
	only(t, "API", "states:StopExecution", execution, nil)
	for _, f := range deploy.Functions() {
		arn := plain.ARN(plain.Function(f.Name))
		only(t, map[string]string{deploy.Job: "API"}[f.Name], "lambda:InvokeFunction", arn, nil)
		task := f.Name != deploy.API && f.Name != deploy.Job && f.Name != deploy.Apply
		if plain.Role(machine).Allows(template.Call{Action: "lambda:InvokeFunction", Resource: arn}) != task {
			t.Errorf("whether the state machine may call %s is not %t", f.Name, task)
		}
	}
}

func TestEachFunctionHasItsOwnRoleAndNoOtherAction(t *testing.T) {
	known := strings.Fields(`logs:CreateLogStream logs:PutLogEvents s3:GetObject s3:PutObject s3:ListBucket kms:Sign kms:GetPublicKey lambda:InvokeFunction
		dynamodb:GetItem dynamodb:Query dynamodb:PutItem dynamodb:DeleteItem dynamodb:ConditionCheckItem
		states:StartExecution states:DescribeExecution states:StopExecution secretsmanager:GetSecretValue`)
	for _, f := range deploy.Functions() {
		function := plain.Function(f.Name)
		has(t, function, "Role", plain.ARN(plain.One("IAM::Role", f.Name+"Role")), "Runtime", "provided.al2023", "Architectures", "arm64")
		for _, action := range plain.Role(function).Actions() {
			if !slices.Contains(known, action) {
				t.Errorf("%s may %s", f.Name, action)
			}
		}
		only(t, f.Name, "logs:PutLogEvents", plain.ARN(plain.One("Logs::LogGroup", f.Name+"Log")), nil)
	}
}

// A test of the start packages shows that the code reads exactly what is declared.
func TestEachFunctionGetsItsSettings(t *testing.T) {
	for _, f := range deploy.Functions() {
		if got := slices.Sorted(maps.Keys(plain.Function(f.Name).Map("Environment.Variables"))); !slices.Equal(got, f.Settings()) {
			t.Errorf("%s gets %v, want %v", f.Name, got, f.Settings())
		}
	}
	for _, name := range []string{deploy.API, deploy.Job} {
		has(t, custom.Function(name), "Layers", custom.One("Lambda::LayerVersion", "Rules").Name())
	}
	got := custom.Function(deploy.API).Map("Environment.Variables")
	for name, want := range map[string]string{
		deploy.EnvIssuer: "https://id.example.com", deploy.EnvClientID: "page", deploy.EnvOrgClaim: "org", deploy.EnvGroupsClaim: "teams",
		deploy.EnvRules: "/opt/rules.cedar", deploy.EnvMaxRuns: "2", deploy.EnvMaxValidFor: "1h", deploy.EnvTimezone: "Asia/Tokyo", deploy.EnvFetchAllow: "a.test,b.test",
	} {
		if got[name] != want {
			t.Errorf("%s is %q, want %q", name, got[name], want)
		}
	}
}
