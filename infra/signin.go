package main

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/aws/aws-cdk-go/awscdk/v2"
	cognito "github.com/aws/aws-cdk-go/awscdk/v2/awscognito"
	"github.com/aws/aws-cdk-go/awscdk/v2/awsiam"
	"github.com/aws/aws-cdk-go/awscdk/v2/customresources"
	"github.com/aws/constructs-go/constructs/v10"
	"github.com/aws/jsii-runtime-go"

	"github.com/rehearsal/rehearsal/shared/deploy"
	"github.com/rehearsal/rehearsal/shared/start/check"
)

// maxRoleMap leaves room for the API's other settings in the 4 KB that Lambda allows.
const maxRoleMap = 2000

func (s *settings) readSignIn(r *reader) {
	own := s.options[deploy.EnvIssuer] != ""
	for _, setting := range [][2]string{{"issuer", deploy.EnvIssuer}, {"roles", deploy.EnvRoleMap}, {"prompt", deploy.EnvPrompt}, {"platform", deploy.EnvPlatform}, {"mcpScope", deploy.EnvMCPScope}} {
		name, variable := setting[0], setting[1]
		s.options[variable] = r.text(name)
		// Each setting is checked with only those that it depends on, so that an error names the right one.
		alone := map[string]string{variable: s.options[variable]}
		if variable == deploy.EnvRoleMap {
			for _, other := range []string{deploy.EnvIssuer, deploy.EnvOrgClaim, deploy.EnvRules} {
				alone[other] = s.options[other]
			}
		}
		if err := check.SignIn(func(asked string) string { return alone[asked] }); err != nil && alone[variable] != "" {
			r.fault(name, "%v", err)
		}
	}
	if len(s.options[deploy.EnvRoleMap]) > maxRoleMap {
		r.fault("roles", "it is longer than %d bytes; use groups or domains in place of single addresses", maxRoleMap)
	}

	// These messages do not quote the value, which may be the secret itself.
	arn := r.text("clientSecretArn")
	switch s.options[deploy.EnvClientSecretARN] = arn; {
	case r.text("clientSecret") != "":
		r.fault("clientSecret", "a setting would show in the template; put the secret in Secrets Manager, and give clientSecretArn")
	case arn != "" && !secretARN.MatchString(arn):
		r.fault("clientSecretArn", "write the whole ARN that Secrets Manager gave, with the six characters at its end")
	case arn != "" && s.options[deploy.EnvPlatform] != "":
		r.fault("clientSecretArn", "a single-page application has no secret; leave out this or platform")
	case arn != "" && !own:
		r.fault("clientSecretArn", "the stack's own user pool needs no secret; give it with issuer and clientId")
	}

	const callback = `(https://[^\s,#]+|http://localhost[:/][^\s,#]*)`
	if list := r.matching("assistantCallbacks", "", callback+`(,`+callback+`)*`, "write https URLs with commas between"); list != "" {
		s.assistantCallbacks = strings.Split(list, ",")
	}
	if own && s.assistantCallbacks != nil {
		r.fault("assistantCallbacks", "they are for the stack's own user pool; register the assistant at your issuer")
	}
}

var secretARN = regexp.MustCompile(`^arn:aws:secretsmanager:[a-z0-9-]+:\d{12}:secret:[\w/+=.@-]+-[A-Za-z0-9]{6}$`)

// addClient adds a public OAuth client that uses the authorization code flow.
func addClient(pool cognito.UserPool, id string, callbacks []string, logouts *[]*string) cognito.UserPoolClient {
	return pool.AddClient(&id, &cognito.UserPoolClientOptions{
		GenerateSecret: new(false), PreventUserExistenceErrors: new(true),
		OAuth: &cognito.OAuthSettings{
			Flows:        &cognito.OAuthFlows{AuthorizationCodeGrant: new(true)},
			Scopes:       &[]cognito.OAuthScope{cognito.OAuthScope_OPENID(), cognito.OAuthScope_EMAIL(), cognito.OAuthScope_PROFILE()},
			CallbackUrls: jsii.Strings(callbacks...), LogoutUrls: logouts,
		},
	})
}

// addAssistantClient adds a client for hosted assistants, since Cognito lets none register itself.
// With the page's client an assistant would get an ID token that can decide.
func (s *stack) addAssistantClient(pool cognito.UserPool) {
	client := addClient(pool, "Assistant", s.assistantCallbacks, nil)
	s.output("AssistantClient", *client.UserPoolClientId(), "The client id to give a hosted assistant")
}

// addUserPool adds the issuer for a team that brings none, and points the functions' settings at it.
func (s *stack) addUserPool(url string) {
	yes := new(true)
	pool := cognito.NewUserPool(s.Stack, new("Users"), &cognito.UserPoolProps{
		SelfSignUpEnabled: new(false), SignInAliases: &cognito.SignInAliases{Email: yes}, SignInCaseSensitive: new(false),
		// A brief names its approver by this address, so nobody may take another's.
		KeepOriginal:    &cognito.KeepOriginalAttrs{Email: yes},
		AccountRecovery: cognito.AccountRecovery_EMAIL_ONLY, RemovalPolicy: s.dataPolicy(),
		Mfa: cognito.Mfa_OPTIONAL, MfaSecondFactor: &cognito.MfaSecondFactor{Otp: yes, Sms: new(false)},
		PasswordPolicy: &cognito.PasswordPolicy{MinLength: new(12.0), RequireLowercase: yes, RequireUppercase: yes, RequireDigits: yes, RequireSymbols: yes},
		UserInvitation: &cognito.UserInvitationConfig{
			EmailSubject: new("You are invited to Rehearsal"),
			EmailBody:    new("Sign in at " + url + " as {username} within seven days. Your temporary password is {####}"),
		},
	})
	// A domain's prefix must be unique among all of a region's accounts, as a stack's whole UUID is.
	id := awscdk.Fn_Select(new(2.0), awscdk.Fn_Split(new("/"), s.StackId(), nil))
	prefix := "rehearsal-" + *id
	pool.AddDomain(new("Domain"), &cognito.UserPoolDomainOptions{CognitoDomain: &cognito.CognitoDomainOptions{DomainPrefix: &prefix}})

	client := addClient(pool, "Client", append(deploy.LoginCallbacks(), url+deploy.SignInPath), jsii.Strings(url, url+"/"))
	s.options[deploy.EnvIssuer], s.options[deploy.EnvClientID] = *pool.UserPoolProviderUrl(), *client.UserPoolClientId()
	s.options[deploy.EnvGroupsClaim] = cmp.Or(s.options[deploy.EnvGroupsClaim], "cognito:groups")
	if s.assistantCallbacks != nil {
		s.addAssistantClient(pool)
	}
	s.output("UserPool", *pool.UserPoolId(), "Where to invite more users")
	groups := constructs.NewConstruct(s.Stack, new("Groups"))
	for _, role := range deploy.Roles() {
		// Groups are retained with the pool, so that they keep their members.
		cognito.NewCfnUserPoolGroup(groups, &role, &cognito.CfnUserPoolGroupProps{UserPoolId: pool.UserPoolId(), GroupName: &role}).ApplyRemovalPolicy(s.dataPolicy(), nil)
	}
	if s.owner == "" {
		return
	}
	invited := s.callPool("Owner", pool, "AdminCreateUser", map[string]any{
		"DesiredDeliveryMediums": []string{"EMAIL"},
		"UserAttributes":         []map[string]string{{"Name": "email", "Value": s.owner}, {"Name": "email_verified", "Value": "true"}},
	})
	// Send the invitation only once the API exists. Only the call depends on
	// the API, so that its IAM policy is created earlier and has time to propagate.
	invited.Node().FindChild(new("Resource")).Node().AddDependency(s.functions[deploy.API])
	s.callPool("OwnerRole", pool, "AdminAddUserToGroup", map[string]any{"GroupName": deploy.Roles()[0]}).Node().AddDependency(invited, groups)
}

// callPool calls a Cognito action for the owner. It is an API call and not a resource,
// so that a later deploy with another owner, or none, deletes no user.
func (s *stack) callPool(id string, pool cognito.UserPool, action string, parameters map[string]any) constructs.Construct {
	parameters["UserPoolId"], parameters["Username"] = pool.UserPoolId(), s.owner
	return customresources.NewAwsCustomResource(s.Stack, &id, &customresources.AwsCustomResourceProps{
		OnUpdate: &customresources.AwsSdkCall{
			Service: new("cognito-identity-provider"), Action: &action, Parameters: parameters,
			PhysicalResourceId: customresources.PhysicalResourceId_Of(&id), IgnoreErrorCodesMatching: new("UsernameExistsException"),
			Logging: customresources.Logging_WithDataHidden(),
		},
		// The calls share a role. Each grants both actions, as a grant made just before its use may not hold yet.
		Policy: customresources.AwsCustomResourcePolicy_FromStatements(&[]awsiam.PolicyStatement{awsiam.NewPolicyStatement(&awsiam.PolicyStatementProps{
			Actions: jsii.Strings("cognito-idp:AdminCreateUser", "cognito-idp:AdminAddUserToGroup"), Resources: &[]*string{pool.UserPoolArn()},
		})}),
		LogGroup: s.setupLog,
	})
}
