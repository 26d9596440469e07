import { useQuery } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { isIn, leadsElsewhere, mayRepeat, offers, ofRun, useRun } from "../../api/runs";
import type { Api, Run } from "../../api/types";
import { useAnchor } from "../../lib/location";
import { money } from "../../lib/money";
import { routes } from "../../lib/routes";
import { localTime, wallTime } from "../../lib/time";
import { count, list } from "../../lib/words";
import { Figure } from "../../ui/Figure";
import { Loaded } from "../../ui/Loaded";
import { Notice } from "../../ui/Notice";
import { Screen, Section } from "../../ui/Screen";
import { sayRequest } from "../../ui/summary";
import { Apply } from "../purchase/Apply";
import { AddressWarning } from "../purchase/CompleteAddress";
import { Ticket } from "../report/Answer";
import { LeftOut } from "../report/WhatToBuy";
import { RehearseAgain } from "../run/RehearseAgain";
import { Family, StandingNotice, Warnings } from "../standing/StandingNotice";
import { Checklist, Fallbacks } from "./Checklist";
import { DownloadButton, Downloads } from "./Downloads";
import { saveSheets } from "./useOrders";

/** Whether the brief's orders may be placed or recorded by hand. Not once another run is buying the rest. */
function hasChecklist(run: Run): boolean {
  if (isIn(run, "accepted")) return offers(run, "order_by_hand");
  if (isIn(run, "part_bought", "bought_nothing")) {
    const alone = run.standing.rests.length === 0 && !run.standing.rest_of;
    return !offers(run, "open_run") && (alone || offers(run, "rest"));
  }
  return isIn(run, "brief_expired", "handed_over", "needs_settling");
}

function Accepted({ brief, run }: { brief: Api["Brief"]; run: Run }) {
  useAnchor();
  const stands = offers(run, "order_by_hand") && isIn(run, "accepted");
  const { results: plan } = brief;
  const approvers = list(
    brief.approvals.map(
      ({ name, by, seat }) => (name ?? by) + (seat && brief.approvals.length > 1 ? ` (${seat})` : ""),
    ),
  );
  const stub = (
    <>
      <Figure>{money(plan.quoted, brief)}</Figure>
      <p>
        At most {money(plan.cap, brief)}
        {plan.fallbacks.length > 0 && " with its fallbacks"}
      </p>
      {stands && offers(run, "apply") && (
        <a className="button" href="#apply">
          Have Rehearsal buy it
        </a>
      )}
    </>
  );
  return (
    <>
      <div className="stack">
        {(!stands || leadsElsewhere(run)) && <StandingNotice run={run} here="brief" />}
        <Family run={run} />
        {stands && <AddressWarning run={run} />}
        <Ticket
          look={stands ? undefined : "spent"}
          eyebrow={run.standing.label}
          headline={`${stands ? "Buy from" : "From"} ${plan.name}`}
          stub={stub}
        >
          {stands && (
            <p className="says">
              Accepting ordered nothing. <strong>This brief expires {localTime(brief.expires_at)}.</strong>
              <span>Even at the same prices, it would be too late to order after {wallTime(plan.order_by)}.</span>
            </p>
          )}
          <Warnings run={run} />
          <p className="remarks">
            Accepted by {approvers}, {localTime(brief.accepted_at)}.
          </p>
        </Ticket>
        <Downloads run={run.id} record={!stands} />
      </div>
      {hasChecklist(run) && <Buying brief={brief} run={run} />}
      {stands && <Apply run={run} brief={brief} />}
      {mayRepeat(run) && (
        <Section title="Next time" hint="Rehearse the same request with today's offers, or change it first.">
          <RehearseAgain run={run.id} minor />
        </Section>
      )}
    </>
  );
}

const byHand = {
  title: "Buy it by hand",
  hint: "Pay in this order, and stop if an order costs more than its limit. Mark each order that you place.",
};

// A brief can expire halfway through its checklist, so the checklist stays for recording orders.
const afterExpiry = {
  title: "If you have ordered by hand",
  hint: "The brief has expired, and its prices may no longer hold. Mark the orders that you placed, so that nobody buys them again.",
};

function Buying({ brief, run }: { brief: Api["Brief"]; run: Run }) {
  const { results: plan } = brief;
  return (
    <>
      <Section {...(isIn(run, "brief_expired") ? afterExpiry : byHand)}>
        {/* Later on, they would include orders that are paid. */}
        {isIn(run, "accepted") && (
          <div className="row">
            <DownloadButton label="All the order sheets" fetchAndSave={() => saveSheets(brief.run)} />
          </div>
        )}
        {!brief.version && (
          <Notice tone="warn" title="An earlier release rehearsed this, and recorded no SKUs.">
            <p>Each SKU below is the catalog's key for the offer. Rehearse again to have the shops' own.</p>
          </Notice>
        )}
        <Checklist of={{ run: brief.run, plan: plan.id }} accepted />
        {plan.extras?.bought && <p>{plan.extras_says}</p>}
        <LeftOut plan={plan} />
      </Section>
      <Section
        title="If something goes wrong"
        hint={
          plan.fallbacks.length > 0
            ? `The plan has ${count(plan.fallbacks.length, "fallback")}. Open one for all that it buys.`
            : undefined
        }
      >
        <Fallbacks run={brief.run} plan={plan} accepted />
        <p>
          {plan.fallbacks.length > 0 ? "Otherwise, cancel" : "This plan has no fallback. Cancel"} what you can, record
          what you paid, and rehearse what is missing. If a payment gets no answer, look up the order before you pay
          again.
        </p>
      </Section>
    </>
  );
}

export function BriefScreen({ run }: { run: string }) {
  const about = useRun(run);
  const brief = useQuery({
    queryKey: ["brief", run],
    queryFn: () => call(api.GET("/api/runs/{run}/brief", ofRun(run))),
    staleTime: Number.POSITIVE_INFINITY,
  });
  return (
    <Screen
      title={brief.data?.request.title ?? "Brief"}
      lead={brief.data && sayRequest(brief.data.request, brief.data)}
      back={{ href: routes.run(run), label: "The report" }}
    >
      <Loaded query={brief} what="the brief">
        {(data) => (
          <Loaded query={about} what="the rehearsal">
            {(found) => <Accepted brief={data} run={found} />}
          </Loaded>
        )}
      </Loaded>
    </Screen>
  );
}
