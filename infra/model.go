package main

import (
	"cmp"
	"regexp"

	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/jsii-runtime-go"
	"github.com/cdklabs/cdk-nag-go/cdknag/v2"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/start/check"
	"github.com/rehearsal/rehearsal/statemachine"
)

// readModels adds the settings for models, of which there are none unless the operator names one.
func (s *settings) readModels(r *reader) {
	for name, variable := range map[string]string{
		"model": deploy.EnvModel, "allowance": deploy.EnvAllowance, "modelReserve": deploy.EnvModelReserve,
		"modelTurns": deploy.EnvModelTurns, "modelTokens": deploy.EnvModelTokens, "modelTime": deploy.EnvModelTime,
	} {
		s.options[variable] = r.text(name)
	}
	var err error
	if s.models, err = check.Models(func(variable string) string { return s.options[variable] }); err != nil {
		r.fault("model", "%v", err)
	}
	if len(s.models) == 0 {
		s.options[deploy.EnvModel] = ""
	}
}

func (s *settings) declared() []deploy.Function {
	if len(s.models) > 0 {
		return deploy.WithModel()
	}
	return deploy.Functions()
}

func (s *settings) definition(machine string, plain func() []byte) string {
	if machine == deploy.Rehearse && len(s.models) > 0 {
		return string(statemachine.RehearseWithModel())
	}
	return string(plain())
}

// profile matches the id of an inference profile, and gives its model's.
var profile = regexp.MustCompile(`^(?:[a-z]{2}|apac|us-gov|global)\.(.+\..+)$`)

// grantModels lets the model's function call the chosen models. A profile routes
// to its model in other regions, which is allowed only through that profile.
func (s *stack) grantModels() {
	for _, m := range s.models {
		function, region := s.functions[deploy.Model], cmp.Or(m.Region, *s.Region())
		allow := func(resource string, conditions *map[string]any) {
			function.AddToRolePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
				Actions: jsii.Strings("bedrock:InvokeModel"), Resources: jsii.Strings(resource), Conditions: conditions,
			}))
		}
		routed := profile.FindStringSubmatch(m.ID)
		if routed == nil {
			allow("arn:aws:bedrock:"+region+"::foundation-model/"+m.ID, nil)
			continue
		}
		arn, anywhere := "arn:aws:bedrock:"+region+":"+*s.Account()+":inference-profile/"+m.ID, "arn:aws:bedrock:*::foundation-model/"+routed[1]
		allow(arn, nil)
		allow(anywhere, &map[string]any{"StringEquals": map[string]any{"bedrock:InferenceProfileArn": arn}})
		suppress(function.Role(), &cdknag.NagPackSuppression{
			Id: new("AwsSolutions-IAM5"), Reason: new("Bedrock chooses the region in which a profile's model answers."), AppliesTo: &[]any{"Resource::" + anywhere},
		})
	}
}
