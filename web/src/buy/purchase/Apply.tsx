import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { isRefusal } from "../../api/refusal";
import { isIn, offers, unfinished, useRun } from "../../api/runs";
import type { Api, Run } from "../../api/types";
import { Barred } from "../../auth/Permitted";
import { money } from "../../lib/money";
import { routes } from "../../lib/routes";
import { list, unique } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Confirm } from "../../ui/Confirm";
import { Loaded } from "../../ui/Loaded";
import { Failure, Notice } from "../../ui/Notice";
import { Section } from "../../ui/Screen";
import { Sentences } from "../../ui/Sentences";
import { StandingNotice } from "../standing/StandingNotice";
import { sendApply, useApply, useOutlook } from "./apply";
import { CompleteAddress, lacksAddress } from "./CompleteAddress";
import { Receipts } from "./Receipts";

interface BoughtBeforeProps {
  earlier: string;
  toFinish: boolean;
  /** The button that buys it all a second time. */
  buyAgain: ReactNode;
}

/** Links to the earlier purchase of these items. An unfinished one must be finished, and cannot be bought again. */
function BoughtBefore({ earlier, toFinish, buyAgain }: BoughtBeforeProps) {
  const receipts = <Link href={routes.receipts(earlier)}>See the earlier receipts</Link>;
  return (
    <Loaded query={useRun(earlier)} what="the earlier purchase">
      {(run) =>
        toFinish || isIn(run, ...unfinished) ? (
          <>
            <Notice tone="bad" title="An earlier purchase of these items is not finished.">
              <p>Nothing was ordered just now. Finish that one, so that nothing is paid twice. {receipts}</p>
            </Notice>
            <StandingNotice run={run} />
          </>
        ) : (
          <Notice tone="bad" title="These items have already been bought for this destination.">
            <p>Nothing was ordered just now. Going on buys them a second time. {receipts}</p>
            {buyAgain}
          </Notice>
        )
      }
    </Loaded>
  );
}

interface OrderProps {
  brief: Api["Brief"];
  outlook: Api["Outlook"];
}

/** Says what applying will do: whom it pays, and whom it leaves to a person. */
function Consequences({ brief, outlook: { hand_over, pays_nothing, says, destination } }: OrderProps) {
  const { results: plan } = brief;
  // The page has a button in place of the command that ends the forecast.
  const forecast = says.replace(/ Add that to the request.*/, "");
  const paid = plan.orders.filter(({ id }) => !hand_over.some(({ order }) => order === id));
  const quoted = plan.quoted - hand_over.reduce((sum, order) => sum + order.quoted, 0);
  return (
    <>
      {paid.length > 0 && (
        <p>
          <strong>This spends real money.</strong> Rehearsal will order from{" "}
          {list(unique(paid.map(({ supplier }) => supplier)))}
          {plan.fallbacks.length > 0 && ", or take the approved fallbacks,"} and pay {money(quoted, brief)} as planned.
          The whole plan costs at most {money(plan.cap, brief)}.
        </p>
      )}
      {destination && (
        <p>
          Deliver to: <strong>{destination}</strong>
        </p>
      )}
      {forecast && <p>{pays_nothing ? <strong>{forecast}</strong> : forecast}</p>}
      <Sentences of={hand_over.map((order) => order.says)} />
      <p>Once it begins, no approval can be revoked.</p>
    </>
  );
}

function Order({ brief, outlook, cancel }: OrderProps & { cancel: () => void }) {
  const { run, results: plan } = brief;
  const [, navigate] = useLocation();
  const apply = useApply(run, () => navigate(routes.receipts(run)));
  const repeat = isRefusal(apply.error, "already_applied") ? apply.error : undefined;
  const earlier = repeat && (repeat.restOf ?? /^Run (\S+) /.exec(repeat.message)?.[1]);
  const cap = money(plan.cap, brief);
  const about = useRun(run).data;
  return (
    <>
      <Consequences brief={brief} outlook={outlook} />
      {about && lacksAddress(outlook.says) && <CompleteAddress run={about} />}
      {/* "Buy again" stands apart from the first button, so that a double click cannot reach it. */}
      <div className="row">
        {!earlier && (
          <Button look="primary" busy={apply.isPending} onClick={() => apply.mutate({})}>
            {outlook.pays_nothing ? "Hand the orders over to me" : `Order and pay, at most ${cap}`}
          </Button>
        )}
        <Button onClick={cancel}>Do not order</Button>
      </div>
      {earlier ? (
        <BoughtBefore
          earlier={earlier}
          toFinish={repeat?.restOf !== undefined}
          buyAgain={
            <Button className="more" onClick={() => apply.mutate({ buy_again: true })}>
              Buy again, at most {cap}
            </Button>
          }
        />
      ) : (
        <Failure error={apply.error} />
      )}
    </>
  );
}

function DryRun({ run }: { run: string }) {
  const dry = useMutation({ mutationFn: () => sendApply(run, { dry_run: true }) });
  if (dry.data) return <Receipts of={dry.data} />;
  return (
    <>
      <Button look="quiet" className="more" action={dry}>
        Try a dry run, which reaches no shop
      </Button>
      <Failure error={dry.error} />
    </>
  );
}

/** Offers to buy an accepted plan, which is a separate act with its own permission. */
export function Apply({ run, brief }: { run: Run; brief: Api["Brief"] }) {
  return (
    <Section
      card
      id="apply"
      title="Or have Rehearsal buy it"
      hint="It checks each price and date again, and pays once. An order that it cannot place is handed to you."
    >
      <Loaded query={useOutlook(run.id)} what="what applying would do">
        {(outlook) =>
          offers(run, "apply") ? (
            <Confirm opener="Apply this plan">
              {(cancel) => <Order brief={brief} outlook={outlook} cancel={cancel} />}
            </Confirm>
          ) : outlook.enabled ? (
            <Barred>Your role does not let you apply a plan. Pass this page's link to somebody who may.</Barred>
          ) : (
            <Barred>Applying a plan is off on this server. Whoever runs it can turn it on.</Barred>
          )
        }
      </Loaded>
      <DryRun run={run.id} />
    </Section>
  );
}
