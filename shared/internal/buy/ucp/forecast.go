package ucp

import "net/url"

// Pays reports whether the wallet has a token for a merchant.
func (w Wallet) Pays(supplier, address string) bool { return w.find(supplier, address).Token != "" }

// Confidential reports whether a token may be sent to an address.
func Confidential(address string) bool {
	u, err := url.Parse(address)
	return err == nil && confidential(u)
}

// MayBeSandbox reports whether an address is on this machine, as that of Rehearsal's own sandbox is.
func MayBeSandbox(address string) bool {
	u, err := url.Parse(address)
	return err == nil && isLoopback(u)
}
