package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

var errNotPublic = errors.New("not a public address")

func prefixes(list string) (all []netip.Prefix) {
	for s := range strings.FieldsSeq(list) {
		all = append(all, netip.MustParsePrefix(s))
	}
	return all
}

var (
	// reserved follows IANA's registries of special-purpose addresses, with
	// multicast, and Azure's host agent, which sits in public space.
	reserved = prefixes(`0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 172.16.0.0/12
		192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 224.0.0.0/3
		2001::/23 2001:db8::/32 2002::/16 3fff::/20`)
	globalUnicast = netip.MustParsePrefix("2000::/3")
	nat64         = netip.MustParsePrefix("64:ff9b::/96")
)

// isPublic reports whether an address belongs to the open internet. One that
// stands for an IPv4 address is judged as that.
func isPublic(ip netip.Addr) bool {
	ip = ip.Unmap()
	if nat64.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	// No prefix contains an address with a zone.
	return (ip.Is4() || globalUnicast.Contains(ip)) && !slices.ContainsFunc(reserved, func(p netip.Prefix) bool { return p.Contains(ip) })
}

// Allowed is what an operator lets a guarded fetch reach besides public addresses.
// The zero value allows nothing more.
type Allowed struct {
	hosts    []allowedHost
	networks []netip.Prefix
}

// An allowedHost with no port matches any port. A name that starts with a dot matches its subdomains.
type allowedHost struct{ name, port string }

var hostEntry = regexp.MustCompile(`^(?:\*(\.[\w.-]+)|([\w.-]+)|\[([0-9a-f:.]+)\])(?::(\d{1,5}))?$`)

// ParseAllowed reads entries parted by commas or spaces: a host, host:port,
// *.domain or a network such as 10.1.0.0/16.
func ParseAllowed(list string) (a Allowed, err error) {
	for entry := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(list, ",", " "))) {
		if network, err := netip.ParsePrefix(entry); err == nil {
			a.networks = append(a.networks, network)
		} else if ip, err := netip.ParseAddr(entry); err == nil {
			a.networks = append(a.networks, netip.PrefixFrom(ip, ip.BitLen()))
		} else if m := hostEntry.FindStringSubmatch(entry); m != nil {
			a.hosts = append(a.hosts, allowedHost{strings.TrimSuffix(m[1]+m[2]+m[3], "."), m[4]})
		} else {
			return Allowed{}, fmt.Errorf("%q is not a host, a host and port, or a network", entry)
		}
	}
	return a, nil
}

func (a Allowed) names(address string) bool {
	name, port, _ := net.SplitHostPort(address)
	name = strings.TrimSuffix(strings.ToLower(name), ".")
	return slices.ContainsFunc(a.hosts, func(h allowedHost) bool {
		return (h.port == "" || h.port == port) && (h.name == name || strings.HasPrefix(h.name, ".") && strings.HasSuffix(name, h.name))
	})
}

// check refuses a socket's address unless it is public or allowed. It runs after DNS resolution, which defeats DNS rebinding.
func (a Allowed) check(_, address string, _ syscall.RawConn) error {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return errNotPublic
	}
	if isPublic(to.Addr()) || slices.ContainsFunc(a.networks, func(p netip.Prefix) bool { return p.Contains(to.Addr().Unmap()) }) {
		return nil
	}
	return errNotPublic
}

const connectTimeout = 10 * time.Second

// Dial connects only to public and allowed addresses, for a transport of the caller's own. Its error is an [*Error].
func (a Allowed) Dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := a.dial(ctx, network, address)
	if err != nil {
		return nil, explain(err)
	}
	return conn, nil
}

func (a Allowed) dial(ctx context.Context, network, address string) (net.Conn, error) {
	dialer := net.Dialer{Timeout: connectTimeout}
	if !a.names(address) {
		dialer.Control = a.check
	}
	return dialer.DialContext(ctx, network, address)
}
