package emulated

import (
	"bufio"
	"encoding/json"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	awss3 "github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/base"
	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/dynamo"
	"github.com/rehearsal/rehearsal/shared/internal/core/store/s3"
	"github.com/rehearsal/rehearsal/test/aws/awstest"
	"github.com/rehearsal/rehearsal/test/aws/template"
)

// A rig is an emulated deployment.
type rig struct {
	*home
	gate *gate
	// moto reaches it past the gate, as an administrator would.
	moto    aws.Config
	machine string
}

func must[T any](v T, err error) T { return buytest.Must(v, err) }

func newRig(t *testing.T, id *issuer) *rig { return rigOf(t, id, "cdk.out", deploy.Functions()) }

// rigOf emulates the stack that was synthesized into a folder.
func rigOf(t *testing.T, id *issuer, folder string, functions []deploy.Function) *rig {
	built := os.Getenv("REHEARSAL_TEST_BUILT")
	g := &gate{t: t, functions: map[string]*function{}, counts: map[string]int{}}
	front := httptest.NewServer(g)
	t.Cleanup(front.Close)
	motoURL := startMoto(t, must(url.Parse(front.URL)).Port())
	g.moto = httputil.NewSingleHostReverseProxy(must(url.Parse(motoURL)))
	r := &rig{home: &home{token: id.token}, gate: g, moto: awstest.Config(motoURL)}
	g.hooks = &r.hooks

	key := must(kms.NewFromConfig(r.moto).CreateKey(t.Context(), &kms.CreateKeyInput{KeySpec: "ECC_NIST_P256", KeyUsage: "SIGN_VERIFY"}))
	stack := must(template.Read(must(os.ReadFile(filepath.Join(built, folder, "Rehearsal.template.json"))), map[string]string{
		"AWS::KMS::Key.Arn": *key.KeyMetadata.Arn, "AWS::Cognito::UserPool.ProviderURL": id.url, "AWS::Cognito::UserPoolClient.Ref": clientID,
	}))
	r.create(t, stack)

	// moto calls tasks with this access key, whichever machine they are of.
	machineRole := func(name string) template.Role { return stack.Role(stack.One("StepFunctions::StateMachine", name)) }
	g.roles = map[string]template.Role{"ak": append(machineRole(deploy.Rehearse), machineRole(deploy.Apply)...)}
	for _, f := range functions {
		declared := stack.Function(f.Name)
		started := startFunction(t, f.Name, filepath.Join(built, "functions", strings.ToLower(f.Name)), declared, front.URL)
		g.roles[f.Name], g.functions[stack.ARN(declared)] = stack.Role(declared), started
		r.logs = append(r.logs, started.log)
	}
	t.Cleanup(g.async.Wait)
	api := httptest.NewServer(r.function(deploy.API))
	t.Cleanup(api.Close)
	r.url = api.URL
	return r
}

func (r *rig) function(name string) *function {
	for _, f := range r.gate.functions {
		if f.name == name {
			return f
		}
	}
	panic("no function " + name)
}

// create makes the template's bucket, table, secrets and state machines.
func (r *rig) create(t *testing.T, stack *template.Template) {
	bucket, table := stack.One("S3::Bucket", "Evidence").Name(), stack.One("DynamoDB::Table", "")
	must(awss3.NewFromConfig(r.moto).CreateBucket(t.Context(), &awss3.CreateBucketInput{Bucket: &bucket}))

	schema := &dynamodb.CreateTableInput{TableName: new(table.Name())}
	must(0, json.Unmarshal(must(json.Marshal(table.Properties)), schema))
	must(dynamodb.NewFromConfig(r.moto).CreateTable(t.Context(), schema))

	for id, text := range map[string]string{"PaymentTokens": `{"B": "success_token"}`, "AgentKey": "what the key follows from"} {
		for _, secret := range stack.All("SecretsManager::Secret", id) {
			must(secretsmanager.NewFromConfig(r.moto).CreateSecret(t.Context(), &secretsmanager.CreateSecretInput{Name: new(secret.Name()), SecretString: &text}))
		}
	}

	r.machine = r.createMachine(t, stack, deploy.Rehearse)
	r.createMachine(t, stack, deploy.Apply)

	r.evidence = s3.New(r.moto, bucket)
	r.direct = service.New(service.Config{Deps: base.Deps{Evidence: r.evidence, Records: dynamo.New(r.moto, table.Name(), time.Now), Now: time.Now}})
}

func (r *rig) createMachine(t *testing.T, stack *template.Template, name string) (arn string) {
	machine := stack.One("StepFunctions::StateMachine", name)
	definition := machine.Text("DefinitionString")
	for name, arn := range machine.Map("DefinitionSubstitutions") {
		definition = strings.ReplaceAll(definition, "${"+name+"}", arn)
	}
	return *must(sfn.NewFromConfig(r.moto).CreateStateMachine(t.Context(), &sfn.CreateStateMachineInput{
		Name: new(machine.Name()), Definition: &definition, RoleArn: new(machine.Text("RoleArn")),
	})).StateMachineArn
}

// startMoto returns the URL of a moto that sends its task calls to a port of this machine.
func startMoto(t *testing.T, taskPort string) string {
	cmd := exec.Command(os.Getenv("REHEARSAL_TEST_PYTHON"), filepath.FromSlash("../../../../../test/aws/moto_server.py"))
	cmd.Env, cmd.Stderr = append(os.Environ(), "MOTO_PORT="+taskPort), os.Stderr
	out := must(cmd.StdoutPipe())
	start(t, cmd)
	return strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))
}

func start(t *testing.T, cmd *exec.Cmd) {
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
}
