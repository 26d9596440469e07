package intake

import (
	"strings"

	"golang.org/x/sys/windows/registry"
)

func zoneHints() []string {
	key, err := registry.OpenKey(registry.LOCAL_MACHINE, `SYSTEM\CurrentControlSet\Control\TimeZoneInformation`, registry.QUERY_VALUE)
	if err != nil {
		return nil
	}
	defer key.Close()
	name, _, err := key.GetStringValue("TimeZoneKeyName")
	if err != nil {
		return nil
	}
	return []string{windowsZones[strings.Replace(name, " Standard Time", "", 1)]}
}

var windowsZones = map[string]string{
	"UTC":               "UTC",
	"Hawaiian":          "Pacific/Honolulu",
	"Alaskan":           "America/Anchorage",
	"Pacific":           "America/Los_Angeles",
	"US Mountain":       "America/Phoenix",
	"Mountain":          "America/Denver",
	"Central":           "America/Chicago",
	"Canada Central":    "America/Regina",
	"Central America":   "America/Guatemala",
	"Eastern":           "America/New_York",
	"US Eastern":        "America/Indiana/Indianapolis",
	"Atlantic":          "America/Halifax",
	"Newfoundland":      "America/St_Johns",
	"SA Pacific":        "America/Bogota",
	"Pacific SA":        "America/Santiago",
	"Argentina":         "America/Argentina/Buenos_Aires",
	"E. South America":  "America/Sao_Paulo",
	"GMT":               "Europe/London",
	"Greenwich":         "Atlantic/Reykjavik",
	"W. Europe":         "Europe/Berlin",
	"Romance":           "Europe/Paris",
	"Central Europe":    "Europe/Budapest",
	"Central European":  "Europe/Warsaw",
	"GTB":               "Europe/Bucharest",
	"FLE":               "Europe/Kyiv",
	"Turkey":            "Europe/Istanbul",
	"Russian":           "Europe/Moscow",
	"W. Central Africa": "Africa/Lagos",
	"South Africa":      "Africa/Johannesburg",
	"E. Africa":         "Africa/Nairobi",
	"Egypt":             "Africa/Cairo",
	"Israel":            "Asia/Jerusalem",
	"Arab":              "Asia/Riyadh",
	"Arabian":           "Asia/Dubai",
	"Iran":              "Asia/Tehran",
	"Pakistan":          "Asia/Karachi",
	"India":             "Asia/Kolkata",
	"Bangladesh":        "Asia/Dhaka",
	"SE Asia":           "Asia/Bangkok",
	"China":             "Asia/Shanghai",
	"Singapore":         "Asia/Singapore",
	"Taipei":            "Asia/Taipei",
	"Tokyo":             "Asia/Tokyo",
	"Korea":             "Asia/Seoul",
	"W. Australia":      "Australia/Perth",
	"Cen. Australia":    "Australia/Adelaide",
	"E. Australia":      "Australia/Brisbane",
	"AUS Eastern":       "Australia/Sydney",
	"New Zealand":       "Pacific/Auckland",
	"Central (Mexico)":  "America/Mexico_City",
}
