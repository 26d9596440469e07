package api

import (
	"cmp"
	"reflect"

	"github.com/danielgtaylor/huma/v2"
)

// keptSchemaNames maps a Go type that has been renamed to the name that its schema was released under.
// Huma names a schema after its Go type, and generated clients depend on those names.
var keptSchemaNames = map[string]string{
	"catalogs.CatalogJob":  "CatalogErrand",
	"catalogs.FetchJob":    "FetchErrand",
	"service.BundleJob":    "BundleErrand",
	"service.VerifyJob":    "VerifyErrand",
	"api.jobRequest":       "Errand",
	"purchases.AskedShops": "Told",
	"purchases.ShopHost":   "ToldShop",
	"doc.Rationale":        "Claim",
}

func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	return cmp.Or(keptSchemaNames[t.String()], huma.DefaultSchemaNamer(t, hint))
}
