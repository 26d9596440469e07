package service

import "context"

// AgentProfile returns the profile that merchants read to know this service, for a release of UCP. It is public.
func (s *Service) AgentProfile(ctx context.Context, release string) ([]byte, error) {
	return s.config.Agent.Document(ctx, release)
}
