package sandbox

import (
	"net/http"
	"strings"
)

const (
	shopping              = "dev.ucp.shopping"
	checkoutCapability    = shopping + ".checkout"
	fulfillmentCapability = shopping + ".fulfillment"
	discountCapability    = shopping + ".discount"
	searchCapability      = shopping + ".catalog.search"
	permalinkCapability   = shopping + ".permalink"
	// sandboxCapability tells a buyer that nothing will be shipped, so that no address is needed.
	sandboxCapability = "dev.rehearsal.sandbox"
	// ownSite fills the fields in which a schema demands an address under a name's domain. Nothing fetches it.
	ownSite = "https://rehearsal.dev/"
)

func (v *visit) profile() answer {
	if !v.plays(SupportedVersions) && !v.plays(UnknownRelease) {
		return v.releaseProfile()
	}
	future := v.describe(futureRelease, v.address+futurePath)
	if !v.plays(UnknownRelease) {
		future["supported_versions"] = object{v.options.Release: v.address + profilePath + "/" + v.options.Release}
	}
	return answer{http.StatusOK, object{"ucp": future}}
}

// releaseProfile answers with the profile of the release that the merchant really speaks.
func (v *visit) releaseProfile() answer {
	if !v.older() {
		return answer{http.StatusOK, object{"ucp": v.describe(v.options.Release, v.address)}}
	}
	const site = "https://ucp.dev/" + release0111
	var capabilities []object
	for _, name := range v.capabilityNames() {
		capability := v.capability(release0111, name)
		capability["name"] = name
		capabilities = append(capabilities, capability)
	}
	service := object{
		"version": release0111, "spec": site + "/specification/overview",
		"rest": object{"schema": site + "/services/shopping/rest.openapi.json", "endpoint": v.address},
	}
	return answer{http.StatusOK, object{
		"payment": olderPayment(v.profileHandlers()),
		"ucp":     object{"version": release0111, "services": object{shopping: service}, "capabilities": capabilities},
	}}
}

// describe returns the "ucp" of a profile, in the shape that it has had since 2026-01-23.
func (v *visit) describe(release, endpoint string) object {
	site := "https://ucp.dev/" + release
	service := object{
		"version": release, "spec": site + "/specification/overview",
		"transport": "rest", "schema": site + "/services/shopping/rest.openapi.json", "endpoint": endpoint,
	}
	if v.plays(MCP) {
		service["transport"], service["schema"], service["endpoint"] = "mcp", site+"/services/shopping/mcp.openrpc.json", endpoint+mcpPath
	}
	capabilities := object{}
	for _, name := range v.capabilityNames() {
		capabilities[name] = []object{v.capability(release, name)}
	}
	return object{
		"version": release, "services": object{shopping: []object{service}}, "capabilities": capabilities,
		"payment_handlers": handlerRegistry(release, v.profileHandlers()),
	}
}

func (s *Sandbox) capabilityNames() []string {
	names := []string{checkoutCapability, fulfillmentCapability, discountCapability}
	if s.plays(Catalog) {
		names = append(names, searchCapability)
	}
	if s.plays(Permalink) {
		names = append(names, permalinkCapability)
	}
	if !s.plays(Ships) {
		names = append(names, sandboxCapability)
	}
	return names
}

func (v *visit) capability(release, name string) object {
	site, short := "https://ucp.dev/"+release, strings.TrimPrefix(name, shopping+".")
	capability := object{
		"version": release, "spec": site + "/specification/" + strings.ReplaceAll(short, ".", "/"),
		"schema": site + "/schemas/shopping/" + strings.ReplaceAll(short, ".", "_") + ".json",
	}
	switch name {
	case fulfillmentCapability, discountCapability:
		capability["extends"] = checkoutCapability
	case permalinkCapability:
		capability["config"] = object{"endpoint": v.address + buyPath}
	case sandboxCapability:
		capability["spec"], capability["schema"] = ownSite+"sandbox", ownSite+"sandbox.json"
		if !v.snapshot.Request.OrderNow { // A buyer that asks for quotes must know when delivery times count from.
			capability["config"] = object{"now": v.now().UTC()}
		}
	}
	return capability
}

func (s *Sandbox) envelope() object {
	release := s.options.Release
	if s.older() {
		return object{"version": release, "capabilities": []object{{"name": checkoutCapability, "version": release}}}
	}
	versions := []object{{"version": release}}
	return object{
		"version": release, "payment_handlers": handlerRegistry(release, s.checkoutHandlers()),
		"capabilities": object{checkoutCapability: versions, fulfillmentCapability: versions, discountCapability: versions},
	}
}

// unsupportedVersion answers whoever calls the endpoint of a release that they cannot know.
func (v *visit) unsupportedVersion() answer {
	return answer{http.StatusUnprocessableEntity, object{
		"code": "version_unsupported", "content": "This endpoint speaks only release " + futureRelease + ".", "continue_url": v.link(),
	}}
}
