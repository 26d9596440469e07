package main

import (
	"github.com/aws/aws-cdk-go/awscdk/v2"
	"github.com/aws/aws-cdk-go/awscdk/v2/awssecretsmanager"

	"github.com/rehearsal/rehearsal/shared/deploy"
)

// addPaymentSecret adds the place for the merchants' tokens, if applying is on.
// It starts with none, so that every checkout is handed to a person.
func (s *stack) addPaymentSecret() {
	s.options[deploy.EnvPaymentSecret] = ""
	if on, _ := deploy.ParseApply(s.options[deploy.EnvApply]); on {
		s.options[deploy.EnvPaymentSecret] = s.addEmptySecret("PaymentTokens", "The payment tokens")
		s.output("PaymentSecret", s.options[deploy.EnvPaymentSecret], "Where to put the merchants' payment tokens")
	}
}

// addAgentSecrets adds the key and credentials that identify Rehearsal to merchants.
// The key is not in KMS, so that the function that pays needs no KMS permission.
func (s *stack) addAgentSecrets() {
	key := awssecretsmanager.NewSecret(s.Stack, new("AgentKey"), &awssecretsmanager.SecretProps{
		Description:          new("The key that signs the requests of " + *s.StackName() + " to merchants"),
		GenerateSecretString: &awssecretsmanager.SecretStringGenerator{PasswordLength: new(64.0), ExcludePunctuation: new(true)},
	})
	s.options[deploy.EnvUCPKeySecret], s.options[deploy.EnvUCPCredentialsSecret] = *key.SecretArn(), ""
	if s.ucpCredentials {
		s.options[deploy.EnvUCPCredentialsSecret] = s.addEmptySecret("MerchantCredentials", "The API keys and OAuth clients")
		s.output("CredentialsSecret", s.options[deploy.EnvUCPCredentialsSecret], "Where to put merchants' API keys and OAuth clients")
	}
}

func (s *stack) addEmptySecret(id, holds string) string {
	return *awssecretsmanager.NewSecret(s.Stack, &id, &awssecretsmanager.SecretProps{
		Description:       new(holds + " of " + *s.StackName() + ", by merchant"),
		SecretStringValue: awscdk.SecretValue_UnsafePlainText(new("{}")),
	}).SecretArn()
}
