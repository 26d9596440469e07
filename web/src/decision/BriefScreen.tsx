import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, call } from "../api/client";
import { useSecondsLeft } from "../api/clock";
import { ofRun, useRun } from "../api/runs";
import type { Api, Run } from "../api/types";
import { money } from "../lib/money";
import { routes } from "../lib/routes";
import { localTime, wallTime } from "../lib/time";
import { count, list } from "../lib/words";
import { Apply, ApplyLink } from "../purchase/Apply";
import { Ticket } from "../report/Answer";
import { sayRequest } from "../report/ReportView";
import { LeftOut } from "../report/WhatToBuy";
import { RehearseAgain } from "../run/RehearseAgain";
import { statuses } from "../ui/Badge";
import { Figure } from "../ui/Figure";
import { Loaded } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Screen, Section } from "../ui/Screen";
import { Checklist } from "./Checklist";
import { Revoked } from "./Decided";
import { DownloadButton, Downloads } from "./Downloads";
import { Fallbacks } from "./Fallbacks";
import { saveSheets } from "./useOrders";

function Lapsed({ at }: { at: string }) {
  if (useSecondsLeft(at) > 0) return null;
  return (
    <Notice tone="warn" title={`This brief expired ${localTime(at)}.`}>
      <p>It is still a true record, but prices and stock may have moved. Keep to the limits below.</p>
    </Notice>
  );
}

function Accepted({ brief, status }: { brief: Api["Brief"]; status: Run["status"] }) {
  const stands = status !== "revoked" && status !== "applied";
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
      {stands && <ApplyLink />}
    </>
  );
  return (
    <>
      <div className="stack">
        {stands && <Lapsed at={brief.expires_at} />}
        {status === "revoked" && <Revoked />}
        {status === "applied" && (
          <Notice tone="warn" title="This plan has been applied. Do not buy it again by hand.">
            <Link href={routes.receipts(brief.run)}>Open its receipts</Link>
          </Notice>
        )}
        <Ticket
          look={stands ? undefined : "spent"}
          eyebrow={stands ? "Accepted" : statuses[status].word}
          headline={`Buy from ${plan.name}`}
          stub={stub}
        >
          {stands && <p className="says">Accepting ordered nothing. Order by {wallTime(plan.order_by)}.</p>}
          <p className="remarks">
            Accepted by {approvers}, {localTime(brief.accepted_at)}.
          </p>
        </Ticket>
        <Downloads run={brief.run} />
      </div>
      {stands && <Buying brief={brief} />}
      <Section title="Next time" hint="Rehearse the same request with today's offers, or change it first.">
        <RehearseAgain run={brief.run} minor />
      </Section>
    </>
  );
}

function Buying({ brief }: { brief: Api["Brief"] }) {
  const { results: plan } = brief;
  return (
    <>
      <Section title="Buy it by hand" hint="Pay in this order, and stop if an order costs more than its limit.">
        <div className="row">
          <DownloadButton label="All the order sheets" fetchAndSave={() => saveSheets(brief.run)} />
        </div>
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
          {plan.fallbacks.length > 0 ? "Otherwise, cancel" : "This plan has no fallback. Cancel"} what you can and
          rehearse again. If a payment gets no answer, look up the order before you pay again.
        </p>
      </Section>
      <Apply brief={brief} />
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
            {({ status }) => <Accepted brief={data} status={status} />}
          </Loaded>
        )}
      </Loaded>
    </Screen>
  );
}
