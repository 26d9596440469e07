package main

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/test/aws/template"
)

const clientSecretARN = "arn:aws:secretsmanager:us-east-1:111122223333:secret:rehearsal/client-AbC123"

func TestOnlyTheAPIReadsTheClientSecret(t *testing.T) {
	read := template.Call{Action: "secretsmanager:GetSecretValue", Resource: clientSecretARN}
	for _, f := range deploy.WithModel() {
		if got := custom.Role(custom.Function(f.Name)).Allows(read); got != (f.Name == deploy.API) {
			t.Errorf("whether %s may read the client secret is %t", f.Name, got)
		}
	}
	const env = "Environment.Variables."
	has(t, custom.Function(deploy.API), env+deploy.EnvClientSecretARN, clientSecretARN, env+deploy.EnvClientSecret, "null",
		env+deploy.EnvRoleMap, "domain:example.com=member,group:Buyers=buyer", env+deploy.EnvPrompt, "consent", env+deploy.EnvMCPScope, "openid rehearse")
}

func TestAnAssistantCanFindTheIssuer(t *testing.T) {
	has(t, plain.One("CloudFront::Distribution", ""), "DistributionConfig.CacheBehaviors", `"PathPattern":"`+deploy.MCPMetadataPath+`"`)
	has(t, plain.Function(deploy.API), "Environment.Variables."+deploy.EnvPublicURL, ".DomainName")
	has(t, plain.One("Cognito::UserPoolClient", "UsersAssistant"), "CallbackURLs", `["https://assistant.example/back"]`)
	var routes string
	for _, route := range plain.All("ApiGatewayV2::Route", "") {
		routes += route.Text("RouteKey") + "\n"
	}
	if !strings.Contains(routes, "ANY "+deploy.MCPMetadataPath+"\n") {
		t.Errorf("the gateway's routes are %s", routes)
	}
}
