package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// addAgentSecrets adds the key and credentials that identify Rehearsal to merchants.
// The key is not in KMS, so that the function that pays needs no KMS permission.
func (s *stack) addAgentSecrets() {
	key := awssecretsmanager.NewSecret(s.Stack, new("AgentKey"), &awssecretsmanager.SecretProps{
		Description:          new("The key that signs the requests of " + *s.StackName() + " to merchants"),
		GenerateSecretString: &awssecretsmanager.SecretStringGenerator{PasswordLength: new(64.0), ExcludePunctuation: new(true)},
	})
	s.options[deploy.EnvUCPKeySecret], s.options[deploy.EnvUCPCredentialsSecret] = *key.SecretArn(), ""
	if !s.ucpCredentials {
		return
	}
	credentials := awssecretsmanager.NewSecret(s.Stack, new("MerchantCredentials"), &awssecretsmanager.SecretProps{
		Description:       new("The API keys and OAuth clients of " + *s.StackName() + ", by merchant"),
		SecretStringValue: awscdk.SecretValue_UnsafePlainText(new("{}")),
	})
	s.options[deploy.EnvUCPCredentialsSecret] = *credentials.SecretArn()
	s.output("CredentialsSecret", *credentials.SecretArn(), "Where to put merchants' API keys and OAuth clients")
}
