package cli_test

import "testing"

func TestTheSandboxCommandPlaysWhatItIsTold(t *testing.T) {
	p := acceptedPurchase(t, nil, "--play", "mcp", "--play", "ships", "--ucp", "2026-08-25")
	p.applies(1, "handed_over") // The camping example has no full address.
	p.charged(0)
}
