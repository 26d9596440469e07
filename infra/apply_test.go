package main

import (
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/statemachine"
	"github.com/rehearsal/rehearsal/test/aws/template"
)

func TestOnlyTheApplyFunctionReadsTheTokens(t *testing.T) {
	if len(plain.All("SecretsManager::Secret", "PaymentTokens")) > 0 || plain.Function(deploy.API).Map("Environment.Variables")[deploy.EnvApply] != "" {
		t.Error("applying is on by default")
	}
	read := template.Call{Action: "secretsmanager:GetSecretValue", Resource: custom.One("SecretsManager::Secret", "PaymentTokens").Name()}
	for _, f := range deploy.WithModel() {
		if got := custom.Role(custom.Function(f.Name)).Allows(read); got != (f.Name == deploy.Apply) {
			t.Errorf("whether %s may read the tokens is %t", f.Name, got)
		}
	}
}

func TestApplyHasItsOwnMachine(t *testing.T) {
	machine := plain.One("StepFunctions::StateMachine", deploy.Apply)
	if machine.Text("DefinitionString") != string(statemachine.Apply()) {
		t.Error("the definition differs")
	}
	has(t, plain.One("Events::Rule", deploy.Apply), "EventPattern.detail.status", `["SUCCEEDED"]`,
		"EventPattern.detail.stateMachineArn", plain.ARN(machine), "Targets", plain.ARN(plain.Function(deploy.API)))
	only(t, "API", "states:StartExecution", plain.ARN(machine), nil)
	for _, f := range deploy.Functions() {
		if got := plain.Role(machine).Allows(template.Call{Action: "lambda:InvokeFunction", Resource: plain.ARN(plain.Function(f.Name))}); got != (f.Name == deploy.Apply) {
			t.Errorf("whether it may call %s is %t", f.Name, got)
		}
	}
}
