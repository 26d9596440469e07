package deploy

import "github.com/rehearsal/rehearsal/shared/internal/core/auth/names"

// The settings of sign-in, as environment variables.
const (
	// EnvIssuer is an OpenID Connect issuer's URL. Setting it turns sign-in on.
	EnvIssuer = names.EnvIssuer
	// EnvClientID is a client that the issuer knows.
	EnvClientID = names.EnvClientID
	// EnvClientSecret is that client's secret, if it has one. No function is given it.
	EnvClientSecret = names.EnvClientSecret
	// EnvClientSecretARN is where on AWS the client's secret is kept, in Secrets Manager.
	EnvClientSecretARN = "REHEARSAL_OIDC_CLIENT_SECRET_ARN"
	// EnvPublicURL is the address at which people reach the server, such as https://rehearsal.example.com.
	EnvPublicURL = names.EnvPublicURL
	// EnvRoleMap gives roles to groups, email addresses and domains.
	EnvRoleMap = names.EnvRoleMap
	// EnvPrompt is OpenID Connect's prompt, which says what the issuer must ask at each sign-in.
	EnvPrompt = names.EnvPrompt
	// EnvPlatform is "spa" for a client that Entra knows as a single-page application.
	EnvPlatform = names.EnvPlatform
	// EnvMCPScope is the scopes that an assistant is told to ask the issuer for.
	EnvMCPScope = names.EnvMCPScope
	// EnvOrgClaim names the claim that holds a user's organisation.
	// Without it, everyone is in one.
	EnvOrgClaim = names.EnvOrgClaim
	// EnvGroupsClaim names the claim that holds a user's groups.
	EnvGroupsClaim = names.EnvGroupsClaim
	// EnvMaxRuns is how many runs one user may have in flight.
	EnvMaxRuns = names.EnvMaxRuns
	// EnvRules is the path of a Cedar file that says who may do what.
	EnvRules = "REHEARSAL_RULES"
)

// Roles returns the groups to which the default rules give permissions, the owner's first.
func Roles() []string { return []string{"owner", "finance-lead", "buyer", "member"} }

// SignInPath is where the issuer sends a browser back to the page.
const SignInPath = names.SignInPath

// MCPPath is where assistants connect, and MCPMetadataPath is where RFC 9728 has them learn how to sign in.
const (
	MCPPath         = names.MCPPath
	MCPMetadataPath = names.MCPMetadataPath
)

// LoginCallbacks returns where the issuer may send a browser back to "rehearsal login",
// which takes the first that is free. They are fixed because Cognito matches the port too.
func LoginCallbacks() []string { return names.LoginCallbacks() }
