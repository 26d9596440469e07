package api

import "net/http"

// agentProfile is for merchants, who do not sign in. UCP requires that they may cache it.
func (s *server) agentProfile(w http.ResponseWriter, r *http.Request) {
	document, err := s.Service.AgentProfile(r.Context(), r.PathValue("release"))
	if err != nil {
		problem(r.Context(), err).write(w)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "public, max-age=300")
	_, _ = w.Write(document) // A merchant that has gone needs no answer.
}
