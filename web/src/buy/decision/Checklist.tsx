import "./checklist.css";
import { type ReactNode, useState } from "react";
import { isIn, useRun } from "../../api/runs";
import type { Api, Plan } from "../../api/types";
import { money } from "../../lib/money";
import { createTabStore } from "../../lib/store";
import { wallTime } from "../../lib/time";
import { listAll } from "../../lib/words";
import { Badge } from "../../ui/Badge";
import { Checkbox } from "../../ui/Field";
import { Loaded } from "../../ui/Loaded";
import { useFirst } from "../../ui/Sentences";
import { useReceiptOf } from "../purchase/apply";
import { outcomes } from "../purchase/Receipts";
import { Settle } from "../purchase/Settle";
import { DownloadButton } from "./Downloads";
import { Amounts, CartLink, Charge, Choices, LineFacts, otherName, TotalFrom } from "./OrderParts";
import { type ListOf, saveSheet, useOrders } from "./useOrders";

const ticked = createTabStore<Record<string, boolean>>("rehearsal.ticked/1", {});

interface Props {
  of: ListOf;
  /** An accepted plan's lines can be ticked off, its sheets saved and its orders recorded. Any other plan's are only shown. */
  accepted?: boolean;
}

interface OrderProps extends Props {
  list: Api["BuyingList"];
  order: Api["ShopOrder"];
}

function Sheets({ of, order: { supplier, sheet, upload } }: Pick<OrderProps, "of" | "order">) {
  const whose = <span className="unseen"> for {supplier}</span>;
  return (
    <div className="row">
      <DownloadButton look="quiet" label={<>CSV{whose}</>} fetchAndSave={() => saveSheet(of, sheet)} />
      {upload && (
        <DownloadButton
          look="quiet"
          label={`File to upload to ${upload.shop}`}
          fetchAndSave={() => saveSheet(of, upload.file)}
        />
      )}
    </div>
  );
}

function Order({ of, accepted, list, order }: OrderProps) {
  const ticks = ticked.useValue();
  const receipt = useReceiptOf(of.run, order.id, accepted);
  // An order that is paid, may be paid or was replaced must not read as one to place.
  const toPlace = !receipt || receipt.outcome === "handed_over" || receipt.outcome === "held";
  const run = useRun(of.run).data;
  const toFill = accepted && toPlace && run !== undefined && !isIn(run, "applying", "interrupted");
  return (
    <li className="order card stack tight">
      <div className="row spread">
        <h3>
          <span className="turn">{order.turn}</span> Order from {order.supplier}
        </h3>
        {receipt && <Badge {...outcomes[receipt.outcome]} />}
        {accepted && toPlace && <Sheets of={of} order={order} />}
      </div>
      {receipt && <p>{receipt.says}</p>}
      {toPlace && (
        <p>
          Pay <strong>no more than {money(order.limit, order)}</strong>
          {order.currency !== list.currency && `, which is ${money(order.budget_limit, list)}`}
          {list.limit_says && ", and less if the others have used up the spare money"}. It should arrive{" "}
          {wallTime(order.arrives)}.
        </p>
      )}
      <Choices of={order} />
      {toFill && <CartLink cart={order.cart} supplier={order.supplier} />}
      {toFill && !order.cart && order.cart_says && <p className="hint">{order.cart_says}</p>}
      <ul className="bill">
        {order.lines.map((line, position) => {
          const key = JSON.stringify([of.run, order.id, position]);
          return (
            <li key={key}>
              {accepted && toPlace ? (
                <Checkbox on={ticks[key] ?? false} onChange={(on) => ticked.set({ ...ticks, [key]: on })}>
                  <LineFacts line={line} />
                </Checkbox>
              ) : (
                <LineFacts line={line} />
              )}
              <Amounts of={line} />
            </li>
          );
        })}
        {order.discount && <Charge name="Discount">{money(-order.discount, order)}</Charge>}
        <Charge name="Shipping">{money(order.shipping, order)}</Charge>
        <Charge name="Tax">{order.tax_included ? money(order.tax, order) : "not included"}</Charge>
        {order.other_charges && (
          <Charge name={otherName(order.other_charges)}>{money(order.other_charges, order)}</Charge>
        )}
        <li>
          <strong>As planned</strong>
          <strong>
            <Amounts of={order} />
          </strong>
        </li>
      </ul>
      <TotalFrom of={order} />
      {accepted && (
        <Settle
          run={of.run}
          order={order.id}
          supplier={order.supplier}
          quoted={order.budget_total}
          currency={list}
          receipt={receipt}
        />
      )}
    </li>
  );
}

function sayReplaced({ replaces, goes_without }: Api["Replacement"], buysAny: boolean): string {
  const without = goes_without ? ` You go without ${listAll(goes_without)}.` : "";
  return `This ${buysAny ? "replaces" : "drops"} what was to be ordered from ${listAll(replaces)}.${without} Every other order stands.`;
}

/** Every line of a plan's orders, or of a fallback's, in the order of payment. */
export function Checklist({ of, accepted }: Props) {
  return (
    <Loaded query={useOrders(of, accepted)} what="the orders">
      {(list) => (
        <div className="stack">
          {list.fallback && <p>{sayReplaced(list.fallback, list.orders.length > 0)}</p>}
          {list.limit_says && (
            <p>
              <strong>{list.limit_says}</strong>
            </p>
          )}
          <ol className="stack">
            {list.orders.map((order) => (
              <Order key={order.id} of={of} accepted={accepted} list={list} order={order} />
            ))}
          </ol>
          {list.orders.length > 1 && (
            <p>
              Together they are {money(list.total, list)} as planned. Pay no more than {money(list.limit, list)} in all.
            </p>
          )}
        </div>
      )}
    </Loaded>
  );
}

/** A disclosure that renders its content only while it is open, since that content has to be fetched. */
export function LazyDetails({
  summary,
  className,
  children,
}: {
  summary: string;
  className?: string;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(false);
  return (
    <details className={className} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>{summary}</summary>
      {open && children}
    </details>
  );
}

/** Lists a plan's fallbacks by number, since two may be worded alike. Each opens into its checklist. */
export function Fallbacks({ run, plan, accepted }: { run: string; plan: Plan; accepted?: boolean }) {
  const numbered = plan.fallbacks.map((says, i) => ({ says, fallback: i + 1 }));
  const [shown, more] = useFirst(numbered, 12, numbered.length);
  if (shown.length === 0) return null;
  return (
    <div>
      <ol className="fallbacks" aria-label="Fallbacks">
        {shown.map(({ says, fallback }) => (
          <li key={fallback}>
            <LazyDetails summary={`${fallback}. ${says}`}>
              <Checklist of={{ run, plan: plan.id, fallback }} accepted={accepted} />
            </LazyDetails>
          </li>
        ))}
      </ol>
      {more}
    </div>
  );
}
