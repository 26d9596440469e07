package remote

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/rehearsal/rehearsal/shared/internal/app/service"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/catalogs"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/models"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/purchases"
	"github.com/rehearsal/rehearsal/shared/internal/app/service/runs"
	"github.com/rehearsal/rehearsal/shared/internal/buy/apply"
	"github.com/rehearsal/rehearsal/shared/internal/buy/audit"
	"github.com/rehearsal/rehearsal/shared/internal/buy/brief"
	"github.com/rehearsal/rehearsal/shared/internal/buy/compare"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake"
	"github.com/rehearsal/rehearsal/shared/internal/buy/intake/columns"
	"github.com/rehearsal/rehearsal/shared/internal/buy/orders"
	"github.com/rehearsal/rehearsal/shared/internal/buy/receipt"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance"
	"github.com/rehearsal/rehearsal/shared/internal/core/allowance/usage"
	"github.com/rehearsal/rehearsal/shared/internal/core/auth"
	"github.com/rehearsal/rehearsal/shared/internal/core/decision"
	"github.com/rehearsal/rehearsal/shared/internal/core/sign"
)

func runPath(id string) string { return "/runs" + segment(id) }

func (c *Client) Run(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return decode[service.Run](ctx, c, get(runPath(id)))
}

func (c *Client) Runs(ctx context.Context, _ auth.Principal, q runs.RunQuery) (service.RunPage, error) {
	return decode[service.RunPage](ctx, c, get("/runs", "after", q.After, "limit", strconv.Itoa(q.Limit), "status", string(q.Status),
		"state", strings.Join(q.States, ","), "q", q.Search))
}

func (c *Client) Cancel(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return decode[service.Run](ctx, c, post(runPath(id)+"/cancel", nil))
}

func (c *Client) Report(ctx context.Context, _ auth.Principal, id string) ([]byte, error) {
	return c.send(ctx, get(runPath(id)+"/report"))
}

func (c *Client) Cells(ctx context.Context, _ auth.Principal, id string, q purchases.CellQuery) (purchases.CellPage, error) {
	return decode[purchases.CellPage](ctx, c, get(runPath(id)+"/cells", "plan", q.Plan, "condition", q.Condition, "group", q.Group,
		"role", string(q.Role), "outcome", q.Outcome, "from", strconv.Itoa(q.From), "limit", strconv.Itoa(q.Limit)))
}

func (c *Client) Story(ctx context.Context, _ auth.Principal, id, plan, condition string) (purchases.Story, error) {
	return decode[purchases.Story](ctx, c, get(runPath(id)+"/cell", "plan", plan, "condition", condition))
}

// Accept is [service.Service.Accept]. If the run's catalogs came from this
// machine, the server is first given them as they are now.
func (c *Client) Accept(ctx context.Context, who auth.Principal, id, plan string) ([]byte, error) {
	if err := c.resend(ctx, who, id); err != nil {
		return nil, err
	}
	return c.send(ctx, post(runPath(id)+"/accept", map[string]string{"plan": plan}).withKey(""))
}

func (c *Client) Decline(ctx context.Context, _ auth.Principal, id, reason string) (decision.Decision, error) {
	return decode[decision.Decision](ctx, c, post(runPath(id)+"/decline", map[string]string{"reason": reason}))
}

func (c *Client) Brief(ctx context.Context, _ auth.Principal, id string) (*brief.Signed, error) {
	data, err := c.send(ctx, get(runPath(id)+"/brief"))
	if err != nil {
		return nil, err
	}
	return brief.Open(data)
}

func (c *Client) PublicKey(ctx context.Context) (sign.PublicKey, error) {
	data, err := c.send(ctx, get("/signing-key").anonymous())
	if err != nil {
		return nil, err
	}
	return sign.ParsePEM(data)
}

func (c *Client) Compare(ctx context.Context, _ auth.Principal, earlier, later string) (*compare.Comparison, error) {
	return decode[*compare.Comparison](ctx, c, get(runPath(later)+"/comparison", "earlier", earlier))
}

func (c *Client) Approvals(ctx context.Context, _ auth.Principal, id string) (purchases.Approvals, error) {
	return decode[purchases.Approvals](ctx, c, get(runPath(id)+"/approvals"))
}

// RevokedAt is [purchases.RevokedAt] for the server's records.
func (c *Client) RevokedAt(ctx context.Context, b *brief.Signed) (at time.Time, issued bool, err error) {
	v, err := decode[audit.Verification](ctx, c, post("/verify", jsontext.Value(b.JSON)).withKey(""))
	return v.RevokedAt, v.Revocation == audit.NotRevoked || v.Revocation == audit.Revoked, err
}

func (c *Client) Withdraw(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return decode[service.Run](ctx, c, call{method: http.MethodDelete, path: runPath(id) + "/ask"}.withKey(""))
}

func (c *Client) Revoke(ctx context.Context, _ auth.Principal, id, whose string) (purchases.Approvals, error) {
	return decode[purchases.Approvals](ctx, c, post(runPath(id)+"/revoke", map[string]string{"by": whose}).withKey(""))
}

func (c *Client) Orders(ctx context.Context, _ auth.Principal, id string, q purchases.OrdersQuery) (*orders.BuyingList, error) {
	list, err := decode[orders.BuyingList](ctx, c, get(runPath(id)+"/orders", "plan", q.Plan, "fallback", strconv.Itoa(q.Fallback)))
	return &list, err
}

func (c *Client) Fallbacks(ctx context.Context, _ auth.Principal, id, plan string, from int) (purchases.FallbackPage, error) {
	return decode[purchases.FallbackPage](ctx, c, get(runPath(id)+"/fallbacks", "plan", plan, "from", strconv.Itoa(from)))
}

// Apply is [service.Service.Apply], with the server's payment tokens.
func (c *Client) Apply(ctx context.Context, _ auth.Principal, id string, a purchases.Application) (*receipt.Receipts, error) {
	r, err := decode[receipt.Receipts](ctx, c, post(runPath(id)+"/apply", a).withKey(""))
	return &r, err
}

func (c *Client) Receipts(ctx context.Context, _ auth.Principal, id string) (*receipt.Receipts, error) {
	r, err := decode[receipt.Receipts](ctx, c, get(runPath(id)+"/receipts"))
	return &r, err
}

func (c *Client) Settle(ctx context.Context, _ auth.Principal, id string, finding apply.Settlement) (*receipt.Receipts, error) {
	r, err := decode[receipt.Receipts](ctx, c, post(runPath(id)+"/settle", finding))
	return &r, err
}

func (c *Client) Outlook(ctx context.Context, _ auth.Principal, id string) (purchases.Outlook, error) {
	return decode[purchases.Outlook](ctx, c, get(runPath(id)+"/applying"))
}

func (c *Client) GiveUp(ctx context.Context, _ auth.Principal, id string) (service.Run, error) {
	return decode[service.Run](ctx, c, call{method: http.MethodPost, path: runPath(id) + "/give-up"})
}

func (c *Client) Model(ctx context.Context, _ auth.Principal) (models.ModelStatus, error) {
	return decode[models.ModelStatus](ctx, c, get("/model"))
}

func (c *Client) CheckModel(ctx context.Context, _ auth.Principal, name string) (models.ModelCheck, error) {
	return decode[models.ModelCheck](ctx, c, post("/model/check", map[string]string{"model": name}))
}

// Draft is [service.Service.Draft], in this machine's time zone unless another is given.
func (c *Client) Draft(ctx context.Context, _ auth.Principal, in models.Sentence) (models.Drafted, error) {
	in.Timezone = cmp.Or(in.Timezone, intake.LocalZone())
	return decode[models.Drafted](ctx, c, post("/drafts", in))
}

func (c *Client) Allowance(ctx context.Context, _ auth.Principal) (allowance.Balance, error) {
	return decode[allowance.Balance](ctx, c, get("/allowance"))
}

func (c *Client) TopUp(ctx context.Context, _ auth.Principal, amount usage.Cost, key string) (allowance.Balance, error) {
	return decode[allowance.Balance](ctx, c, post("/allowance/top-ups", map[string]usage.Cost{"amount": amount}).withKey(key))
}

func (c *Client) Snapshot(ctx context.Context, _ auth.Principal, id string) ([]byte, error) {
	return c.send(ctx, get(runPath(id)+"/snapshot"))
}

func (c *Client) PutCatalog(ctx context.Context, _ auth.Principal, name string, data []byte, settings catalogs.Settings) (catalogs.Revision, error) {
	id, err := c.upload(ctx, data)
	if err != nil {
		return catalogs.Revision{}, err
	}
	job, err := c.job(ctx, post("/jobs", service.JobRequest{Catalog: &catalogs.CatalogJob{Upload: id, Name: name, Settings: settings}}).withKey(""))
	if err != nil || job.Catalog == nil {
		return catalogs.Revision{}, cmp.Or(err, c.unexpected("a job with no catalog"))
	}
	return *job.Catalog, nil
}

func (c *Client) Catalogs(ctx context.Context, _ auth.Principal, after string, limit int) (catalogs.RevisionPage, error) {
	return decode[catalogs.RevisionPage](ctx, c, get("/catalogs", "after", after, "limit", strconv.Itoa(limit)))
}

func (c *Client) SearchOffers(ctx context.Context, _ auth.Principal, search catalogs.OfferSearch) (catalogs.FoundOffers, error) {
	return decode[catalogs.FoundOffers](ctx, c, post("/offers/search", search))
}

func (c *Client) Layouts(ctx context.Context, _ auth.Principal) (catalogs.Layouts, error) {
	return decode[catalogs.Layouts](ctx, c, get("/layouts"))
}

func (c *Client) RememberLayout(ctx context.Context, _ auth.Principal, layout columns.Layout) (catalogs.RememberedLayout, error) {
	return decode[catalogs.RememberedLayout](ctx, c, call{method: http.MethodPut, path: "/layouts", body: layout})
}

func (c *Client) ForgetLayout(ctx context.Context, _ auth.Principal, id string) (catalogs.RememberedLayout, error) {
	return decode[catalogs.RememberedLayout](ctx, c, call{method: http.MethodDelete, path: "/layouts" + segment(id)})
}

func (c *Client) ProposeMatches(ctx context.Context, _ auth.Principal, q catalogs.MatchQuery) (catalogs.ProposedMatches, error) {
	return decode[catalogs.ProposedMatches](ctx, c, post("/matches/propose", q))
}

// MatchRequest is [service.Service.MatchRequest]. The files that the request names are sent with it.
func (c *Client) MatchRequest(ctx context.Context, _ auth.Principal, q catalogs.RequestMatchQuery) (_ catalogs.ProposedMatches, err error) {
	q.Name = cmp.Or(q.Name, "request")
	if q.Files, _, err = c.attach(ctx, purchases.Submission{Request: q.Request, Name: q.Name, Dir: q.Dir}); err != nil {
		return catalogs.ProposedMatches{}, err
	}
	return decode[catalogs.ProposedMatches](ctx, c, post("/matches/propose-file", q))
}

func (c *Client) AnswerMatches(ctx context.Context, _ auth.Principal, given catalogs.MatchAnswers) (catalogs.AnsweredMatches, error) {
	return decode[catalogs.AnsweredMatches](ctx, c, post("/matches", given))
}

func (c *Client) Matches(ctx context.Context, _ auth.Principal, after string, limit int) (catalogs.MatchPage, error) {
	return decode[catalogs.MatchPage](ctx, c, get("/matches", "after", after, "limit", strconv.Itoa(limit)))
}

func (c *Client) ForgetMatches(ctx context.Context, _ auth.Principal, f catalogs.MatchFilter) (catalogs.ForgottenMatches, error) {
	return decode[catalogs.ForgottenMatches](ctx, c, post("/matches/forget", f))
}
