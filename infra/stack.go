package main

import (
	"cmp"
	"maps"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsdynamodb"
	"github.com/aws/aws-cdk-go/awscdk/v2/awskms"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslambda"
	"github.com/aws/aws-cdk-go/awscdk/v2/awslogs"
	"github.com/aws/aws-cdk-go/awscdk/v2/awss3"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsstepfunctions"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

type stack struct {
	awscdk.Stack
	settings

	bucket    awss3.Bucket
	table     awsdynamodb.Table
	key       awskms.Key
	functions map[string]awslambda.Function
	machines  map[string]awsstepfunctions.StateMachine
	// setupLog is for the functions that the CDK runs while it deploys.
	setupLog awslogs.LogGroup
}

// newStack adds a deployment to app. page is the folder of the built page.
//
// The API function needs the user pool's client, which needs the site's URL,
// which needs the HTTP API. That is no cycle only because the HTTP API itself
// names no function: its routes do.
func newStack(app awscdk.App, chosen settings, page string) (awscdk.Stack, error) {
	name := "Rehearsal"
	if chosen.stage != "" {
		name += "-" + chosen.stage
	}
	s := &stack{Stack: awscdk.NewStack(app, &name, &awscdk.StackProps{Description: new("Rehearsal: rehearse a purchase before money moves")}), settings: chosen}
	s.options = maps.Clone(s.options)
	s.setupLog = s.logGroup("SetupLog", nil)
	s.addData()
	s.addPaymentSecret()
	s.addAgentSecrets()
	s.addFunctions()
	if s.options[deploy.EnvRules] != "" {
		if err := s.addRules(); err != nil {
			return nil, err
		}
	}
	if err := s.addMachines(); err != nil {
		return nil, err
	}
	api := s.addAPI()
	url, err := s.addSite(api, page)
	if err != nil {
		return nil, err
	}
	s.options[deploy.EnvPublicURL] = url
	if s.options[deploy.EnvIssuer] == "" {
		s.addUserPool(url)
	}
	s.options[deploy.EnvUCPProfile] = cmp.Or(s.options[deploy.EnvUCPProfile], url+deploy.UCPProfilePath)
	s.addAlarms(api)
	s.output("URL", url, "The page, and what to give rehearsal login")
	s.output("SignInCallback", url+deploy.SignInPath, "Where the issuer sends a browser back to the page")
	s.output("SignOutCallback", url+"/", "Where the issuer sends a browser that has signed out")
	if err := s.connectFunctions(); err != nil {
		return nil, err
	}
	s.nag()
	return s.Stack, nil
}

func (s *stack) output(name, value, description string) {
	awscdk.NewCfnOutput(s.Stack, new(name+"Output"), &awscdk.CfnOutputProps{Key: &name, Value: &value, Description: &description})
}

// dataPolicy retains data when the stack is deleted, unless keepData is off or the first deploy is being rolled back.
func (s *stack) dataPolicy() awscdk.RemovalPolicy {
	if s.keepData {
		return awscdk.RemovalPolicy_RETAIN_ON_UPDATE_OR_DELETE
	}
	return awscdk.RemovalPolicy_DESTROY
}

func (s *stack) logGroup(id string, name *string) awslogs.LogGroup {
	group := awslogs.NewLogGroup(s.Stack, &id, &awslogs.LogGroupProps{LogGroupName: name, RemovalPolicy: awscdk.RemovalPolicy_DESTROY})
	if resource, ok := group.Node().DefaultChild().(awslogs.CfnLogGroup); ok {
		resource.SetRetentionInDays(new(float64(s.logDays)))
	}
	return group
}

// global returns a name for a resource whose names span an account's regions.
func (s *stack) global() *string { return new(*s.StackName() + "-" + *s.Region()) }
