package session

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// DefaultAddress is where "rehearsal serve" listens unless it is told otherwise.
const DefaultAddress = "127.0.0.1:8080"

// addressFile is in a data folder while that is served, and holds the host and the port.
const addressFile = "serving"

// Listen listens on the address that --addr gave.
func Listen(ctx context.Context, addr string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another port with --addr", err)
	}
	return listener, nil
}

// Serve serves until ctx ends, and then gives requests a moment to finish.
func Serve(ctx context.Context, server *http.Server, listener net.Listener) error {
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*time.Second)
	defer cancel()
	if server.Shutdown(grace) != nil {
		return server.Close()
	}
	return nil
}

// NoteAddress records where the data folder is served, for other commands' links, until forget is called.
func (s *Session) NoteAddress(address string) (forget func(), _ error) {
	dir, err := s.DataDir()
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

// PageOf returns the address of a run's page.
func (s *Session) PageOf(run string) string {
	if s.Server != nil {
		return s.Server.Server() + "/runs/" + run
	}
	dir, _ := s.DataDir() // It is open, so it has been found before.
	noted, _ := os.ReadFile(filepath.Join(dir, addressFile))
	address, err := netip.ParseAddrPort(strings.TrimSpace(string(noted)))
	if err != nil {
		address = netip.MustParseAddrPort(DefaultAddress)
	} else if address.Addr().IsUnspecified() {
		address = netip.AddrPortFrom(netip.MustParseAddr("127.0.0.1"), address.Port())
	}
	return "http://" + address.String() + "/runs/" + run + " (while \"rehearsal serve\" runs)"
}
