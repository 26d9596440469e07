package report

import (
	"fmt"

	"github.com/rehearsal/rehearsal/shared/internal/buy/doc"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/words"
)

func modelReport(part *doc.ModelPart) *doc.ModelReport {
	if part == nil {
		return nil
	}
	return &doc.ModelReport{Name: part.Name, Plan: part.Plan, Failure: part.Failure, Unverified: part.Unverified, Bill: part.Usage.Bill()}
}

func sayBill(bill usage.Bill) string {
	if bill.Calls == 0 {
		return "No call was made."
	}
	says := fmt.Sprintf("%s used %s in and %s out, and cost %s.",
		words.Count(bill.Calls, "call"), words.Count(bill.Tokens.Input, "token"), words.Number(bill.Tokens.Output), bill.Cost)
	if bill.Unmetered > 0 {
		says += " That leaves out " + words.Count(bill.Unmetered, "call") + " with no usage figures"
		if bill.Charged > bill.Cost {
			says += ", so the allowance is charged " + bill.Charged.String() + ", the most that the work could have cost"
		}
		says += "."
	}
	return says
}
