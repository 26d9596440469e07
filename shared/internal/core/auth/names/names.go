// Package names holds the environment variables and URL paths of sign-in.
// It is apart from package auth so that deploy can export them without linking an OIDC client.
package names

// The settings of sign-in, as environment variables. Package deploy describes each.
const (
	EnvIssuer       = "REHEARSAL_OIDC_ISSUER"
	EnvClientID     = "REHEARSAL_OIDC_CLIENT_ID"
	EnvClientSecret = "REHEARSAL_OIDC_CLIENT_SECRET"
	EnvPublicURL    = "REHEARSAL_PUBLIC_URL"
	EnvRoleMap      = "REHEARSAL_OIDC_ROLES"
	EnvPrompt       = "REHEARSAL_OIDC_PROMPT"
	EnvPlatform     = "REHEARSAL_OIDC_PLATFORM"
	EnvMCPScope     = "REHEARSAL_OIDC_MCP_SCOPE"
	EnvOrgClaim     = "REHEARSAL_OIDC_ORG_CLAIM"
	EnvGroupsClaim  = "REHEARSAL_OIDC_GROUPS_CLAIM"
	EnvMaxRuns      = "REHEARSAL_MAX_RUNS"
)

// The server's paths that take part in sign-in.
const (
	SignInPath      = "/signin"
	MCPPath         = "/api/mcp"
	MCPMetadataPath = "/.well-known/oauth-protected-resource" + MCPPath
)

// LoginCallbacks returns the redirect URLs of "rehearsal login".
func LoginCallbacks() []string {
	return []string{"http://localhost:53171/callback", "http://localhost:53172/callback", "http://localhost:53173/callback"}
}
