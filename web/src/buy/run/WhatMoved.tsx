import "./moved.css";
import { useQuery } from "@tanstack/react-query";
import { Link } from "wouter";
import { api, call } from "../../api/client";
import { ofRun } from "../../api/runs";
import type { Api, Run } from "../../api/types";
import { money } from "../../lib/money";
import { routes } from "../../lib/routes";
import { localTime } from "../../lib/time";
import { count } from "../../lib/words";
import { Loaded } from "../../ui/Loaded";
import { Section } from "../../ui/Screen";
import { Sentences, useFirst } from "../../ui/Sentences";

type Comparison = Api["Comparison"];

function Change({ of, what, why, by }: { of: Comparison; what: string; why?: string; by: number }) {
  return (
    <li>
      <span>
        <strong>{what}</strong> {why}
      </span>
      {of.difference !== undefined && (
        <span className="by">
          {by < 0 ? "−" : "+"}
          {money(Math.abs(by), of.after)}
        </span>
      )}
    </li>
  );
}

function Changes({ of }: { of: Comparison }) {
  const [items, more] = useFirst(of.items, 5);
  const others = [...of.request_changes, ...of.offer_changes];
  return (
    <>
      <p>
        {of.summary}{" "}
        <Link href={routes.run(of.before.run)}>Open the rehearsal of {localTime(of.before.frozen_at)}</Link>
      </p>
      <ul className="moved">
        {items.map(({ item, why, difference }) => (
          <Change key={item} of={of} what={item} why={why} by={difference} />
        ))}
        {more && <li>{more}</li>}
        {of.discount_difference !== 0 && <Change of={of} what="Discounts" by={of.discount_difference} />}
        {of.shipping_difference !== 0 && <Change of={of} what="Shipping" by={of.shipping_difference} />}
        {of.tax_difference !== 0 && <Change of={of} what="Tax" by={of.tax_difference} />}
        {of.other_difference && <Change of={of} what="Other charges" by={of.other_difference} />}
      </ul>
      <Sentences of={of.choice_changes} />
      {others.length > 0 && (
        <details>
          <summary>{count(others.length + of.more_offer_changes, "change")} to the request and the offers</summary>
          <Sentences of={others} first={20} />
        </details>
      )}
    </>
  );
}

/** Says what moved since the run that this one was made from, if there is one. */
export function WhatMoved({ run }: { run: Run }) {
  // A rest buys other items than the purchase that it was made from, so their prices do not compare.
  const comparable = run.earlier !== undefined && !run.standing.rest_of;
  const comparison = useQuery({
    queryKey: ["comparison", run.id, run.decision?.subject],
    queryFn: () => call(api.GET("/api/runs/{run}/comparison", ofRun(run.id))),
    enabled: comparable,
  });
  if (!comparable) return null;
  return (
    <Section card title="Since last time">
      <Loaded query={comparison} what="the comparison">
        {(data) => <Changes of={data} />}
      </Loaded>
    </Section>
  );
}
