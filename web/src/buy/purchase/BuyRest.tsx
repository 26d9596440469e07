import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { api, call } from "../../api/client";
import { problemsOf } from "../../api/refusal";
import { isIn, ofRun, refreshRuns, type Step, useRehearse, useRun } from "../../api/runs";
import type { Api, Run } from "../../api/types";
import { amountIn } from "../../lib/money";
import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Form, Input } from "../../ui/Field";
import { Failure } from "../../ui/Notice";
import { AsksAgain } from "../run/RehearseAgain";
import { MissingAddress } from "./CompleteAddress";

interface LimitsProps {
  /** The fields of the request that stood in the way. */
  fields: string[];
  currency: string;
  busy: boolean;
  onSubmit: (amend: Api["Amendments"]) => void;
}

/** Asks for more money or more time, where the first request has none left. */
function NewLimits({ fields, currency, busy, onSubmit }: LimitsProps) {
  const [budget, setBudget] = useState("");
  const [deadline, setDeadline] = useState("");
  const [error, setError] = useState<string>();
  const submit = () => {
    const amount = amountIn(budget, currency);
    const unread = fields.includes("budget") && !amount;
    setError(unread ? `Write a number of ${currency}.` : undefined);
    if (!unread) onSubmit({ budget: amount && `${amount} ${currency}`, deadline: deadline || undefined });
  };
  return (
    <Form onSubmit={submit}>
      <div className="fields">
        {fields.includes("budget") && (
          <Input
            label={`Budget for the rest, in ${currency}`}
            inputMode="decimal"
            value={budget}
            error={error}
            onChange={setBudget}
          />
        )}
        {fields.includes("deadline") && <Input type="date" label="Needed by" value={deadline} onChange={setDeadline} />}
      </div>
      <Button type="submit" look="primary" className="more" busy={busy}>
        Rehearse the rest with this
      </Button>
    </Form>
  );
}

function labelFor(run: Run): string {
  if (isIn(run, "no_plan")) return "Rehearse the rest afresh";
  return isIn(run, "bought_nothing") && !run.standing.rest_of ? "Rehearse what is missing" : "Buy the rest";
}

/** Rehearses only what a purchase has not bought. That run needs its own approval, so this orders nothing. */
export function BuyRest({ run, step, primary }: { run: Run; step: Step; primary: boolean }) {
  const rehearse = useRehearse();
  const [fields, setFields] = useState<string[]>([]);
  const onError = (error: Error) => {
    const named = problemsOf(error).map(({ field }) => field);
    setFields(["budget", "deadline"].filter((field) => fields.includes(field) || named.includes(field)));
    void refreshRuns();
  };
  const from = step.run ?? run.id;
  const address = useRun(from).data?.standing.family?.address;
  const [correcting, setCorrecting] = useState(false);
  const asksAddress = address !== undefined && (address.incomplete || correcting);
  const mayCorrect = address !== undefined && Object.keys(address.latest).length > Object.keys(address.fixed).length;
  const [destination, setDestination] = useState<Api["Destination"]>();
  const start = (amend?: Api["Amendments"]) =>
    rehearse.mutate({ again: from, rest: true, without: step.without, amend }, { onError });
  const label = labelFor(run) + (step.without ? ` without ${list(step.without)}` : "");
  return (
    <div className="stack tight">
      {fields.length === 0 && asksAddress && (
        <MissingAddress
          given={address.latest}
          fixed={address.fixed}
          label={label}
          busy={rehearse.isPending}
          onSubmit={(added) => {
            setDestination(added);
            start({ destination: added });
          }}
        />
      )}
      {fields.length === 0 && !asksAddress && (
        <Button
          look={primary ? "primary" : undefined}
          className="more"
          icon="next"
          busy={rehearse.isPending}
          onClick={() => start()}
        >
          {label}
        </Button>
      )}
      {fields.length === 0 && !asksAddress && mayCorrect && (
        <Button look="quiet" className="more" onClick={() => setCorrecting(true)}>
          Correct the address first
        </Button>
      )}
      <AsksAgain run={from} />
      <Failure error={rehearse.error} />
      {fields.length > 0 && (
        <NewLimits
          fields={fields}
          currency={run.standing.currency ?? ""}
          busy={rehearse.isPending}
          onSubmit={(limits) => start({ ...limits, destination })}
        />
      )}
    </div>
  );
}

/** Closes a purchase without its missing items. It asks first, since that also ends any run for the rest. */
export function GiveUp({ run }: { run: Run }) {
  const [asking, setAsking] = useState(false);
  const giveUp = useMutation({
    mutationFn: () => call(api.POST("/api/runs/{run}/give-up", ofRun(run.id))),
    onSettled: () => refreshRuns(),
  });
  return (
    <div className="stack tight">
      <div className="row">
        <Button className="more" aria-expanded={asking} onClick={() => setAsking(!asking)}>
          {asking ? "Keep it open" : "Do without the rest"}
        </Button>
        {asking && (
          <Button look="primary" className="more" action={giveUp}>
            Close the purchase
          </Button>
        )}
      </div>
      <Failure error={giveUp.error} />
    </div>
  );
}
