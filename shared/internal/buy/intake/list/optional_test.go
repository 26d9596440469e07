package list_test

import (
	"strings"
	"testing"

	"github.com/rehearsal/rehearsal/shared/internal/buy/buytest"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/list"
)

const tentAndLanterns = "1 tent; 2 ~lantern"

func TestOptionalLines(t *testing.T) {
	sayAll(t, map[string]string{
		"tent / 2x lantern (optional)":                        tentAndLanterns,
		"tent / lantern (Optional) x2":                        tentAndLanterns,
		"- tent / - lantern x2 [nice to have]":                tentAndLanterns,
		"tent / 2 lantern, optional":                          tentAndLanterns,
		"tent / 2x lantern - optional":                        tentAndLanterns,
		"tent / Optional: 2x lantern":                         tentAndLanterns,
		"tent /  / Nice to have: / 2x lantern":                tentAndLanterns,
		"## Optional / 2x lantern / ## Kitchen / stove":       "2 ~lantern; 1 stove",
		"tent / optional extras kit":                          "1 tent; 1 optional extras kit",
		"2x lantern / lantern (optional)":                     "2 lantern; 1 ~lantern (optional)|lantern",
		"lantern (optional) / lantern (optional) / 1x kettle": "2 ~lantern; 1 kettle",
	})
}

func TestOptionalColumns(t *testing.T) {
	sayAll(t, map[string]string{
		"Item,Qty,Optional / tent,1,no / lantern,2,yes":                             tentAndLanterns,
		"Item,Qty,Optional? / tent,1, / lantern,2,x":                                tentAndLanterns,
		"Item,Qty,optional / tent,1,FALSE / lantern,2,TRUE":                         tentAndLanterns,
		"Item,Qty,Optional / tent,1,0 / lantern,2,1":                                tentAndLanterns,
		"Item,Qty,Nice to have / tent,1, / lantern,2,✓":                             tentAndLanterns,
		"Item,Qty,Required / tent,1,yes / lantern,2,no":                             tentAndLanterns,
		"Item,Qty,Required / tent,1,x / lantern,2,":                                 tentAndLanterns,
		"Item,Qty,Required / tent,1,1 / lantern,2,0":                                tentAndLanterns,
		"Item,Qty,Must have / tent,1,Y / lantern,2,N":                               tentAndLanterns,
		"Item,Qty,Priority / tent,1,must / lantern,2,nice":                          tentAndLanterns,
		"Item,Qty,Type / tent,1,Required / lantern,2,Optional":                      tentAndLanterns,
		"Item,Qty,Need or want / tent,1,need / lantern,2,want":                      tentAndLanterns,
		"Item,Qty,Notes / tent,1,the big one / lantern,2,Optional.":                 tentAndLanterns,
		"Item,Qty / tent,1 / lantern (optional),2":                                  tentAndLanterns,
		"Item,Qty / tent,1 /  / Optional / lantern,2":                               tentAndLanterns,
		"Item,Qty / Nice to have: / lantern,2 /  / tent,1":                          "2 ~lantern; 1 tent",
		"tent,1, / lantern,2,optional":                                              tentAndLanterns,
		"Item,Qty,Required / tent,1, / lantern,2,":                                  "1 tent; 2 lantern",
		"Item,Required / tent,1 / lantern,2":                                        "1 tent; 2 lantern",
		"Item,Qty,Priority / tent,1,high / lantern,2,low":                           "1 tent; 2 lantern",
		"Item,Qty,Notes / tent,1,with optional porch / lantern,2,":                  "1 tent; 2 lantern",
		"Item,Qty,Notes / tent,1,if possible; blue / lantern,2,if possible":         tentAndLanterns,
		"Item,Qty,Notes / tent,1,the blue one (if possible) / lantern,2,(optional)": tentAndLanterns,
		"Item,Qty,Notes / tent,1,gift wrap (optional) / lantern,2 (optional),":      tentAndLanterns,
		"Item,Qty,Optional / tent,1,no / lantern,2,yes / rope,1,ask Sam":            tentAndLanterns + "; !4",
		"Item,Qty,Optional / tent,1, / lantern,2,ask Sam":                           "1 tent; 2 lantern; ?Optional",
	})
}

func TestANoUnderRequiredGetsAWarning(t *testing.T) {
	for heading, warns := range map[string]bool{"Required\ntent,1,yes\nlantern,2,no": true, "Optional\ntent,1,no\nlantern,2,yes": false} {
		if got := buytest.Must(list.Read([]byte("Item,Qty,"+heading), nil)); strings.Contains(strings.Join(got.Warnings, " "), `"lantern" is taken as optional`) != warns {
			t.Errorf("%q gives the warnings %q", heading, got.Warnings)
		}
	}
}

func TestAnAnswerSaysWhichItemsAreOptional(t *testing.T) {
	const data = "Item,Qty,Kann\ntent,1,nein\nlantern,2,ja\n"
	for meaning, want := range map[string]string{"optional": tentAndLanterns, "required": "1 ~tent; 2 lantern", "ignore": "1 tent; 2 lantern"} {
		if got := sayWith(t, data, columns.Answers{"Kann": meaning}); got != want {
			t.Errorf("read as %s it gave %q, want %q", meaning, got, want)
		}
	}
}
