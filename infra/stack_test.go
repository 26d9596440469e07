package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aws/aws-cdk-go/awscdk/v2/assertions"
	"github.com/aws/jsii-runtime-go"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/statemachine"
	"github.com/rehearsal/rehearsal/test/aws/template"
)

// Two stages in one app, synthesized once: one with the defaults, and one with everything else.
var (
	plain, custom *template.Template
	findings      []string
)

// Loading the CDK takes longer than a synthesis, so test/aws/run has this process write one of its templates.
var modelTemplate = flag.String("model-template", "", "also synthesize a stage with model=bedrock, and write its template to this file")

func TestMain(m *testing.M) {
	flag.Parse()
	if _, err := exec.LookPath("node"); err != nil && os.Getenv("CI") != "true" {
		fmt.Println("skipped: the CDK needs Node.js")
		return
	}
	dir := must(os.MkdirTemp("", "rehearsal-infra-"))
	defer os.RemoveAll(dir)
	defer jsii.Close()
	for _, f := range deploy.WithModel() {
		orPanic(os.CopyFS(filepath.Join(dir, strings.ToLower(f.Name)), os.DirFS(filepath.Join("..", "functions", strings.ToLower(f.Name)))))
	}
	app := newApp(filepath.Join(dir, "out"))
	add := func(context map[string]any) func() []byte {
		context["binaries"] = dir
		stack := must(newStack(app, must(readSettings(func(name string) any { return context[name] })), filepath.Join("..", "web", "dist")))
		return func() []byte {
			// This also refuses a cycle among the resources.
			synthesized := assertions.Template_FromStack(stack, nil)
			notes, nagged := assertions.Annotations_FromStack(stack), assertions.Match_StringLikeRegexp(new("AwsSolutions|CdkNag"))
			for _, found := range append(*notes.FindError(new("*"), assertions.Match_AnyValue()), *notes.FindWarning(new("*"), nagged)...) {
				findings = append(findings, fmt.Sprint(*found.Id, ": ", found.Entry.Data)) //nolint:staticcheck // The assertions still return this type.
			}
			return must(json.Marshal(synthesized.ToJSON()))
		}
	}
	first := add(map[string]any{"owner": "colleague@example.com", "assistantCallbacks": "https://assistant.example/back"})
	second := add(map[string]any{
		"model": "bedrock, bedrock:mistral.small price=1/3 region=eu-west-1", "allowance": 20.0,
		"stage": "test", "apply": true, "ucpCredentials": "on", "rules": filepath.Join("..", "examples", "team.cedar"), "keepData": false, "logDays": 7.0, "rateLimit": "5", "alarmEmail": "ops@example.com", "maxRuns": 2.0, "maxValidFor": "1h",
		"clientSecretArn": clientSecretARN, "roles": []any{"domain:example.com=member", "group:Buyers=buyer"}, "prompt": "consent", "mcpScope": "openid rehearse",
		"issuer": "https://id.example.com", "clientId": "page", "orgClaim": "org", "groupsClaim": "teams", "timezone": "Asia/Tokyo", "fetchAllow": []any{"a.test", "b.test"},
	})
	if *modelTemplate != "" {
		third := add(map[string]any{"stage": "model", "model": "bedrock"})
		orPanic(os.WriteFile(*modelTemplate, third(), 0o600))
	}
	plain, custom = must(template.Read(first(), nil)), must(template.Read(second(), nil))
	m.Run()
}

func orPanic(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T {
	orPanic(err)
	return v
}

// has checks that each property, given by its path, holds the text that follows it.
func has(t *testing.T, r *template.Resource, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.Text(pairs[i]); !strings.Contains(got, pairs[i+1]) {
			t.Errorf("%s.%s is %.400s, which lacks %s", r.ID, pairs[i], got, pairs[i+1])
		}
	}
}

func TestAwsSolutionsPasses(t *testing.T) {
	for _, finding := range findings {
		t.Errorf("%.400s", finding)
	}
}

func TestDataIsProtected(t *testing.T) {
	bucket := plain.One("S3::Bucket", "Evidence")
	has(t, bucket, "VersioningConfiguration.Status", "Enabled", "BucketEncryption", "AES256", "CorsConfiguration", `["GET","PUT"]`)
	var rules []struct{ Prefix string }
	orPanic(json.Unmarshal([]byte(bucket.Text("LifecycleConfiguration.Rules")), &rules))
	if got := fmt.Sprint(rules); got != "[{upload/} {export/}]" {
		t.Errorf("these expire: %s", got)
	}
	for _, name := range []string{"Evidence", "Page"} {
		has(t, plain.One("S3::BucketPolicy", name), "PolicyDocument", `{"Bool":{"aws:SecureTransport":"false"}},"Effect":"Deny"`)
		has(t, plain.One("S3::Bucket", name), "PublicAccessBlockConfiguration", `{"BlockPublicAcls":true,"BlockPublicPolicy":true,"IgnorePublicAcls":true,"RestrictPublicBuckets":true}`)
	}
	has(t, plain.One("DynamoDB::Table", ""), "PointInTimeRecoverySpecification", "true", "BillingMode", "PAY_PER_REQUEST", "TimeToLiveSpecification", "null")
	has(t, plain.One("KMS::Key", ""), "KeySpec", "ECC_NIST_P256", "KeyUsage", "SIGN_VERIFY")
}

func TestDataIsKeptUnlessAsked(t *testing.T) {
	for from, want := range map[*template.Template]string{plain: "RetainExceptOnCreate", custom: "Delete"} {
		for _, r := range append(from.All("Cognito::UserPool", ""), from.One("S3::Bucket", "Evidence"), from.One("DynamoDB::Table", ""), from.One("KMS::Key", "")) {
			if r.DeletionPolicy != want {
				t.Errorf("%s has the policy %s, want %s", r.ID, r.DeletionPolicy, want)
			}
		}
	}
}

func TestTheMachineIsTheFileThatRunsLocally(t *testing.T) {
	machine := plain.One("StepFunctions::StateMachine", deploy.Rehearse)
	if machine.Text("DefinitionString") != string(statemachine.Rehearse()) {
		t.Error("the definition differs")
	}
	has(t, plain.One("Events::Rule", deploy.Rehearse), "EventPattern.detail.status", `["FAILED","TIMED_OUT","ABORTED"]`,
		"EventPattern.detail.stateMachineArn", plain.ARN(machine), "Targets", plain.ARN(plain.Function(deploy.Fail)))
	has(t, plain.One("Lambda::Permission", deploy.Rehearse+"Ended"), "Principal", "events.amazonaws.com",
		"FunctionName", plain.ARN(plain.Function(deploy.Fail)), "SourceArn", plain.ARN(plain.One("Events::Rule", deploy.Rehearse)))
}

func TestTheSite(t *testing.T) {
	const cachingDisabled, allButHost = "4135ea2d-6df8-44a3-9df3-4b5a84be39ad", "b689b0a8-53d0-40ab-baf2-68738e2966ac"
	has(t, plain.One("CloudFront::Distribution", ""), "DistributionConfig.CustomErrorResponses", "null", "DistributionConfig.Origins", "OriginAccessControlId",
		"DistributionConfig.CacheBehaviors", cachingDisabled, "DistributionConfig.CacheBehaviors", allButHost)
	const headers = "ResponseHeadersPolicyConfig.SecurityHeadersConfig"
	has(t, plain.One("CloudFront::ResponseHeadersPolicy", ""), headers, "StrictTransportSecurity", headers, "default-src 'self';",
		headers, "connect-src 'self' https://"+plain.One("S3::Bucket", "Evidence").Name()+".RegionalDomainName")
	has(t, custom.One("ApiGatewayV2::Stage", ""), "DefaultRouteSettings", `{"ThrottlingBurstLimit":10,"ThrottlingRateLimit":5}`)
	if plain.Outputs["URL"] == nil {
		t.Error("no output gives the URL")
	}

	script := plain.One("CloudFront::Function", "PageRoutes").Text("FunctionCode") +
		`;console.log(['/', '/runs/a.b', '/signin', '/assets/a.js'].map(uri => handler({request: {uri}}).uri).join())`
	if got, err := exec.CommandContext(t.Context(), "node", "-e", script).Output(); string(got) != "/index.html,/index.html,/index.html,/assets/a.js\n" {
		t.Errorf("the page's routes lead to %s, %v", got, err)
	}
}

func TestSignIn(t *testing.T) {
	has(t, plain.One("Cognito::UserPool", ""), "AdminCreateUserConfig.AllowAdminCreateUserOnly", "true")
	has(t, plain.One("Cognito::UserPoolClient", "UsersClient"), "GenerateSecret", "false", "AllowedOAuthFlows", `["code"]`,
		"CallbackURLs", ".DomainName"+deploy.SignInPath, "CallbackURLs", deploy.LoginCallbacks()[2])
	has(t, plain.Function(deploy.API), "Environment.Variables."+deploy.EnvIssuer, ".ProviderURL", "Environment.Variables."+deploy.EnvGroupsClaim, "cognito:groups")
	has(t, plain.One("Cognito::UserPoolGroup", "Groupsowner"), "GroupName", "owner")
	var calls string
	for _, r := range plain.Resources {
		if r.Type == "Custom::AWS" {
			has(t, r, "Create", `"Username":"colleague@example.com"`, "Delete", "null")
			calls += r.Text("Create")
		}
	}
	if !strings.Contains(calls, "AdminCreateUser") || !strings.Contains(calls, `"GroupName":"owner"`) {
		t.Errorf("the owner is not invited as one: %s", calls)
	}
	if len(custom.All("Cognito::UserPool", "")) > 0 {
		t.Error("a stack with its own issuer has a user pool")
	}
}

func TestLogsExpireAndFailuresAlarm(t *testing.T) {
	for _, log := range custom.All("Logs::LogGroup", "") {
		has(t, log, "RetentionInDays", "7")
	}
	topic := custom.One("SNS::Topic", "")
	for name, metric := range map[string]string{"Gateway": "5xx", "Job": "Errors", "RehearseFailed": "ExecutionsFailed", "RehearseTimedOut": "ExecutionsTimedOut"} {
		has(t, custom.One("CloudWatch::Alarm", name), "MetricName", metric, "AlarmActions", topic.Name())
	}
	has(t, custom.One("SNS::TopicPolicy", ""), "PolicyDocument", "cloudwatch.amazonaws.com")
	has(t, custom.One("SNS::Subscription", ""), "Endpoint", "ops@example.com")
}

func TestStagesShareNoName(t *testing.T) {
	for id, r := range plain.Resources {
		for _, path := range []string{
			"Name", "BucketName", "TableName", "RoleName", "LogGroupName", "StateMachineName", "AlarmName", "TopicName",
			"OriginAccessControlConfig.Name", "ResponseHeadersPolicyConfig.Name",
		} {
			if other := custom.Resources[id]; other != nil && strings.HasPrefix(r.Type, "AWS::") && r.Get(path) != nil && r.Text(path) == other.Text(path) {
				t.Errorf("both stages have %s.%s %s", id, path, r.Text(path))
			}
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for _, c := range [][]string{
		{"stage", "My Stage"}, {"owner", "colleague"}, {"keepData", "no"}, {"logDays", "31"}, {"rateLimit", "0"}, {"maxRuns", "-1"}, {"apply", "soon"}, {"ucpCredentials", "key"},
		{"rules", "absent.cedar"}, {"fetchTimeout", "soon"}, {"fetchAllow", "10.0.0.0/99"},
		{"maxValidFor", "2 days"}, {"timezone", "Mars/Olympus"}, {"issuer", "https://id.example.com"}, {"orgClaim", "org"},
		{"roles", "domain:example.com=ownr"}, {"roles", "example.com=owner"}, {"prompt", "always"}, {"platform", "web"}, {"mcpScope", `a"b`}, {"assistantCallbacks", "back"},
		{"clientSecret", "hush"}, {"clientSecretArn", "hush"}, {"clientSecretArn", clientSecretARN},
		{"issuer", "https://login.microsoftonline.com/common/v2.0", "clientId", "page"},
		{"issuer", "http://id.example.com", "clientId", "page"}, {"owner", "colleague@example.com", "issuer", "https://id.example.com", "clientId", "page"},
	} {
		context := map[string]any{}
		for i := 0; i < len(c); i += 2 {
			context[c[i]] = c[i+1]
		}
		if _, err := readSettings(func(name string) any { return context[name] }); err == nil || !strings.HasPrefix(err.Error(), "setting "+c[0]) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%v: error is %v", c, err)
		}
	}
}
