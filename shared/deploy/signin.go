package deploy

// The settings of sign-in, as environment variables.
const (
	// EnvIssuer is an OpenID Connect issuer's URL. Setting it turns sign-in on.
	EnvIssuer = "REHEARSAL_OIDC_ISSUER"
	// EnvClientID is a client that the issuer knows.
	EnvClientID = "REHEARSAL_OIDC_CLIENT_ID"
	// EnvClientSecret is that client's secret, if it has one. No function is given it.
	EnvClientSecret = "REHEARSAL_OIDC_CLIENT_SECRET"
	// EnvClientSecretARN is where on AWS the client's secret is kept, in Secrets Manager.
	EnvClientSecretARN = "REHEARSAL_OIDC_CLIENT_SECRET_ARN"
	// EnvPublicURL is the address at which people reach the server, such as https://rehearsal.example.com.
	EnvPublicURL = "REHEARSAL_PUBLIC_URL"
	// EnvRoleMap gives roles to groups, email addresses and domains.
	EnvRoleMap = "REHEARSAL_OIDC_ROLES"
	// EnvPrompt is OpenID Connect's prompt, which says what the issuer must ask at each sign-in.
	EnvPrompt = "REHEARSAL_OIDC_PROMPT"
	// EnvPlatform is "spa" for a client that Entra knows as a single-page application.
	EnvPlatform = "REHEARSAL_OIDC_PLATFORM"
	// EnvMCPScope is the scopes that an assistant is told to ask the issuer for.
	EnvMCPScope = "REHEARSAL_OIDC_MCP_SCOPE"
	// EnvOrgClaim names the claim that holds a user's organisation.
	// Without it, everyone is in one.
	EnvOrgClaim = "REHEARSAL_OIDC_ORG_CLAIM"
	// EnvGroupsClaim names the claim that holds a user's groups.
	EnvGroupsClaim = "REHEARSAL_OIDC_GROUPS_CLAIM"
	// EnvMaxRuns is how many runs one user may have in flight.
	EnvMaxRuns = "REHEARSAL_MAX_RUNS"
	// EnvRules is the path of a Cedar file that says who may do what.
	EnvRules = "REHEARSAL_RULES"
)

// Roles returns the groups to which the default rules give permissions, the owner's first.
func Roles() []string { return []string{"owner", "finance-lead", "buyer", "member"} }

// SignInPath is where the issuer sends a browser back to the page.
const SignInPath = "/signin"

// MCPPath is where assistants connect, and MCPMetadataPath is where RFC 9728 has them learn how to sign in.
const (
	MCPPath         = "/api/mcp"
	MCPMetadataPath = "/.well-known/oauth-protected-resource" + MCPPath
)

// LoginCallbacks returns where the issuer may send a browser back to "rehearsal login",
// which takes the first that is free. They are fixed because Cognito matches the port too.
func LoginCallbacks() []string {
	return []string{"http://localhost:53171/callback", "http://localhost:53172/callback", "http://localhost:53173/callback"}
}
