package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2/awsapigatewayv2"
	cloudwatch "github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatch"
	"github.com/aws/aws-cdk-go/awscdk/v2/awscloudwatchactions"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssns"
	"github.com/aws/jsii-runtime-go"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// addAlarms notifies an SNS topic when the API, a job or an execution fails within a five-minute period.
func (s *stack) addAlarms(api awsapigatewayv2.HttpApi) {
	topic := awssns.NewTopic(s.Stack, new("Alarms"), &awssns.TopicProps{EnforceSSL: new(true)})
	// Enforcing TLS replaces the default policy, which is what lets CloudWatch publish.
	topic.AddToResourcePolicy(awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
		Principals: &[]awsiam.IPrincipal{awsiam.NewServicePrincipal(new("cloudwatch.amazonaws.com"), nil)},
		Actions:    jsii.Strings("sns:Publish"), Resources: &[]*string{topic.TopicArn()},
		Conditions: &map[string]any{"StringEquals": map[string]any{"aws:SourceAccount": s.Account()}},
	}))
	if s.alarmEmail != "" {
		awssns.NewSubscription(s.Stack, new("AlarmEmail"), &awssns.SubscriptionProps{Topic: topic, Protocol: awssns.SubscriptionProtocol_EMAIL, Endpoint: &s.alarmEmail})
	}
	alarm := func(id, description string, metric cloudwatch.IMetric) {
		cloudwatch.NewAlarm(s.Stack, new(id+"Alarm"), &cloudwatch.AlarmProps{
			Metric: metric, AlarmDescription: &description, Threshold: new(1.0), EvaluationPeriods: new(1.0),
			TreatMissingData: cloudwatch.TreatMissingData_NOT_BREACHING,
		}).AddAlarmAction(awscloudwatchactions.NewSnsAction(topic))
	}
	alarm("Gateway", "The API answered with a server error.", api.MetricServerError(nil))
	alarm(deploy.Job, "A job was cut off, or could not be recorded.", s.functions[deploy.Job].MetricErrors(nil))
	for _, m := range machines {
		alarm(m.name+"Failed", "An execution failed.", s.machines[m.name].MetricFailed(nil))
		alarm(m.name+"TimedOut", "An execution ran out of time.", s.machines[m.name].MetricTimedOut(nil))
	}
	s.output("AlarmTopic", *topic.TopicArn(), "Where failures are announced")
}
