package cli

import (
	"net/netip"
	"os"
	"path/filepath"
	"strings"
)

// defaultAddress is where "rehearsal serve" listens unless it is told otherwise.
const defaultAddress = "127.0.0.1:8080"

// addressFile is in a data folder while that is served, and holds the host and the port.
const addressFile = "serving"

// noteAddress tells the other commands where the data folder is served, until forget is called.
func (a *app) noteAddress(address string) (forget func(), _ error) {
	dir, err := a.dataDir()
	if err != nil {
		return func() {}, err
	}
	path := filepath.Join(dir, addressFile)
	return func() {
		// Another server may have started on the same folder since.
		if noted, err := os.ReadFile(path); err == nil && string(noted) == address {
			_ = os.Remove(path)
		}
	}, os.WriteFile(path, []byte(address), 0o600)
}

// servedAt returns the address at which a data folder is served, or else the usual one.
func servedAt(dir string) string {
	noted, _ := os.ReadFile(filepath.Join(dir, addressFile))
	address, err := netip.ParseAddrPort(strings.TrimSpace(string(noted)))
	switch {
	case err != nil:
		return defaultAddress
	case address.Addr().IsUnspecified():
		return netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), address.Port()).String()
	}
	return address.String()
}
