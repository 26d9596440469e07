package auth_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/authtest"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth/names"
)

func TestOktasUserIsTheSameThroughAnAssistant(t *testing.T) {
	at := authtest.New(t)
	settings := at.Settings()
	settings.PublicURL = "https://rehearsal.example"
	r := httptest.NewRequest(http.MethodPost, names.MCPPath, nil)
	r.Header.Set("Authorization", "Bearer "+at.Token(claims{"aud": settings.PublicURL + names.MCPPath, "sub": "login@example.com", "uid": "00u1", "cid": "assistant"}))
	if who, err := auth.NewIssuer(settings).AuthenticateAssistant(r); err != nil || who.ID != "00u1" {
		t.Errorf("the user is %+v, %v", who, err)
	}
}
