package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2integrations"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// accessFormat leaves out the caller's address, and the path, which may name a catalog.
const accessFormat = `{"request":"$context.requestId","method":"$context.httpMethod","status":"$context.status",` +
	`"ms":"$context.responseLatency","error":"$context.integrationErrorMessage"}`

// addAPI adds the HTTP API. It has no authoriser, as the function checks sign-in itself.
func (s *stack) addAPI() awsapigatewayv2.HttpApi {
	api := awsapigatewayv2.NewHttpApi(s.Stack, new("Gateway"), &awsapigatewayv2.HttpApiProps{ApiName: s.StackName()})
	function := awsapigatewayv2integrations.NewHttpLambdaIntegration(new("Function"), s.functions[deploy.API], nil)
	for _, path := range []string{"/api/{proxy+}", deploy.MCPMetadataPath} {
		api.AddRoutes(&awsapigatewayv2.AddRoutesOptions{Path: &path, Methods: &[]awsapigatewayv2.HttpMethod{awsapigatewayv2.HttpMethod_ANY}, Integration: function})
	}
	// Under this prefix, a log group takes no room in the account's policy for log delivery.
	log := s.logGroup("GatewayLog", new("/aws/vendedlogs/"+*s.StackName()+"/gateway"))
	if stage, ok := api.DefaultStage().Node().DefaultChild().(awsapigatewayv2.CfnStage); ok {
		stage.SetAccessLogSettings(&awsapigatewayv2.CfnStage_AccessLogSettingsProperty{DestinationArn: log.LogGroupArn(), Format: new(accessFormat)})
		stage.SetDefaultRouteSettings(&awsapigatewayv2.CfnStage_RouteSettingsProperty{
			ThrottlingRateLimit: new(float64(s.rateLimit)), ThrottlingBurstLimit: new(float64(2 * s.rateLimit)),
		})
	}
	return api
}
