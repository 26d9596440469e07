import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../../api/client";
import { isRefusal } from "../../api/refusal";
import { ofRun, refreshRuns } from "../../api/runs";
import type { Api } from "../../api/types";
import { useMay } from "../../auth/me";
import { Permitted } from "../../auth/Permitted";
import { amountIn, type Denominated, decimal, minorUnits, money } from "../../lib/money";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Form, Input, Radios } from "../../ui/Field";
import { Failure, Notice } from "../../ui/Notice";
import { keepReceipts } from "./apply";

interface Props {
  run: string;
  order: string;
  supplier: string;
  /** The order's planned total. It and what was paid are in the budget's currency. */
  quoted: number;
  currency: Denominated;
  /** Absent until a purchase has taken up the order. */
  receipt?: Api["Receipt"];
}

/** Whether a purchase cannot end until a person says what became of the order. */
export const waitsForPerson = ({ outcome }: Api["Receipt"]) =>
  outcome === "unknown" || outcome === "conflict" || outcome === "handed_over";

function questionFor({ receipt, supplier }: Props): string | undefined {
  if (receipt?.settled_by) return `Was the order from ${supplier} paid?`;
  if (receipt?.outcome === "handed_over") return `Did you place and pay the order with ${supplier}?`;
  if (receipt && waitsForPerson(receipt)) return `Ask ${supplier}, or look at your statement. Was it paid?`;
  return undefined;
}

function SettleForm({ close, ...props }: Props & { close?: () => void }) {
  const { run, order, quoted, currency, receipt } = props;
  const question = questionFor(props);
  const last = receipt?.settlements?.at(-1);
  // The planned total is not filled in, or somebody could record it as the spend without checking.
  const known = receipt?.actual.spend || receipt?.reserved;
  const [answer, setAnswer] = useState<"yes" | "no" | undefined>(question ? undefined : "yes");
  const [amount, setAmount] = useState(known ? decimal(known, currency.currency_digits) : "");
  const [ref, setRef] = useState(last?.ref ?? "");
  const [note, setNote] = useState("");
  const [error, setError] = useState<string>();
  const settle = useMutation({
    mutationFn: (body: Api["Settlement"]) => call(api.POST("/api/runs/{run}/settle", { ...ofRun(run), body })),
    onSuccess: async (receipts) => {
      keepReceipts(receipts);
      await refreshRuns();
      close?.();
    },
  });
  const questioned = isRefusal(settle.error, "amount_questioned", "order_questioned") ? settle.error : undefined;
  /** Wraps a setter so that an edit dismisses the server's question about the earlier value. */
  function revising<T>(set: (value: T) => void) {
    return (value: T) => {
      if (questioned) settle.reset();
      set(value);
    };
  }
  const submit = (confirm?: boolean) => {
    if (answer === "no") return settle.mutate({ order, paid: false, note });
    const minor = minorUnits(amountIn(amount, currency.currency) ?? "", currency.currency_digits);
    const example = decimal(quoted, currency.currency_digits);
    setError(minor ? undefined : `Write what was paid as a number of ${currency.currency}, such as ${example}.`);
    if (answer && minor) settle.mutate({ order, paid: true, amount: minor, ref, note, confirm });
  };
  return (
    <Form onSubmit={submit}>
      {question && (
        <Radios
          legend={question}
          options={[
            ["yes", "Yes, it was paid"],
            [
              "no",
              receipt?.outcome === "handed_over"
                ? "No. Close this order, so that I can try again or do without"
                : "No, or it was refunded",
            ],
          ]}
          value={answer}
          onChange={revising<"yes" | "no">(setAnswer)}
        />
      )}
      <div className="fields wide">
        {answer === "yes" && (
          <>
            <Input
              label={`Amount, in ${currency.currency}`}
              hint={`With shipping and tax. It was planned at ${money(quoted, currency)}.`}
              inputMode="decimal"
              value={amount}
              error={error}
              onChange={revising(setAmount)}
            />
            <Input label="Order number or reference" maxLength={200} value={ref} onChange={setRef} />
          </>
        )}
        {answer && <Input label="Note (optional)" maxLength={2000} value={note} onChange={setNote} />}
      </div>
      <div className="row">
        <Button type="submit" look="primary" disabled={!answer} busy={settle.isPending}>
          Record it
        </Button>
        {close && <Button onClick={close}>Cancel</Button>}
        <span className="hint">
          This sends nothing to the shop, and can be corrected.
          {!receipt && " Once an order is recorded, Rehearsal places none of this plan's orders itself."}
        </span>
      </div>
      {questioned ? (
        <Notice tone="warn" title={questioned.message}>
          <p>Nothing is recorded yet. Correct it above, or confirm it.</p>
          <Button className="more" onClick={() => submit(true)}>
            It is right: record {money(settle.variables?.amount ?? 0, currency)}
          </Button>
        </Notice>
      ) : (
        <Failure error={settle.error} />
      )}
    </Form>
  );
}

/** Lets a person record or correct whether an order was paid, unless its shop confirmed the payment. */
export function Settle({ open, ...props }: Props & { open?: boolean }) {
  const { receipt } = props;
  const may = useMay("apply");
  if (receipt?.outcome === "applied" && !receipt.settled_by) return null;
  if (open) {
    return (
      <Permitted to="apply" act="record this. Pass this page's link to somebody who may">
        <div className="confirm">
          <SettleForm {...props} />
        </div>
      </Permitted>
    );
  }
  if (!may) return null;
  const unsure = receipt?.outcome === "unknown" || receipt?.outcome === "conflict";
  const opener = receipt?.settled_by ? "Correct this" : unsure ? "Say whether it was paid" : "Mark as ordered by hand";
  return (
    <Confirm quiet opener={opener}>
      {(close) => <SettleForm {...props} close={close} />}
    </Confirm>
  );
}
