package ucp

// An Agent is how Rehearsal presents itself to merchants. It holds no payment token.
type Agent struct{ profile string }

// NewAgent returns an agent whose profile is at an address.
func NewAgent(profile string) *Agent { return &Agent{profile: profile} }

// Profile returns the address of the agent's profile.
func (a *Agent) Profile() string {
	if a == nil {
		return ""
	}
	return a.profile
}
