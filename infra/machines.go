package main

import (
	"fmt"
	"regexp"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsevents"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"
	"github.com/aws/jsii-runtime-go"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/statemachine"
)

// machines lists the state machines. When an execution ends with one of the statuses, EventBridge invokes the function ended.
var machines = []struct {
	name       string
	definition func() []byte
	ended      string
	statuses   []string
}{
	// No state can catch every way in which a run fails.
	{deploy.Rehearse, statemachine.Rehearse, deploy.Fail, []string{"FAILED", "TIMED_OUT", "ABORTED"}},
	// The API signs the receipts. A state could not call it, since each would need the other's ARN to be deployed.
	{deploy.Apply, statemachine.Apply, deploy.API, []string{"SUCCEEDED"}},
}

var placeholder = regexp.MustCompile(`\$\{((\w+)Function)\}`)

// addMachines deploys each state machine, with permission to call the functions that its definition names.
func (s *stack) addMachines() error {
	s.machines = map[string]awsstepfunctions.StateMachine{}
	for _, m := range machines {
		definition := s.definition(m.name, m.definition)
		substitutions, arns := map[string]*string{}, []*string{}
		for _, match := range placeholder.FindAllStringSubmatch(definition, -1) {
			function, ok := s.functions[match[2]]
			if !ok {
				return fmt.Errorf("the %s state machine calls %s, which package deploy does not declare", m.name, match[0])
			}
			substitutions[match[1]], arns = function.FunctionArn(), append(arns, function.FunctionArn())
		}
		machine := awsstepfunctions.NewStateMachine(s.Stack, new(m.name+"Machine"), &awsstepfunctions.StateMachineProps{
			DefinitionBody: awsstepfunctions.DefinitionBody_FromString(&definition), DefinitionSubstitutions: &substitutions,
		})
		machine.AddToRolePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{Actions: jsii.Strings("lambda:InvokeFunction"), Resources: &arns}))
		s.machines[m.name] = machine

		rule := awsevents.NewRule(s.Stack, new(m.name+"Ended"), &awsevents.RuleProps{
			EventPattern: &awsevents.EventPattern{
				Source: jsii.Strings("aws.states"), DetailType: jsii.Strings("Step Functions Execution Status Change"),
				Detail: &map[string]any{"stateMachineArn": []*string{machine.StateMachineArn()}, "status": m.statuses},
			},
		})
		setTarget(rule, s.functions[m.ended])
	}
	return nil
}

// setTarget makes a rule invoke a function. Package awseventstargets writes the same
// template, but importing it would add 32 packages of the CDK to every build.
func setTarget(rule awsevents.Rule, function awslambda.Function) {
	if resource, ok := rule.Node().DefaultChild().(awsevents.CfnRule); ok {
		resource.SetTargets([]any{&awsevents.CfnRule_TargetProperty{Id: new("Target0"), Arn: function.FunctionArn()}})
	}
	function.AddPermission(new("AllowEventRule"+*awscdk.Names_NodeUniqueId(function.Node())), &awslambda.Permission{
		Scope: rule, Principal: awsiam.NewServicePrincipal(new("events.amazonaws.com"), nil), SourceArn: rule.RuleArn(),
	})
}
