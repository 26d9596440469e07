import "./standing.css";
import { Link } from "wouter";
import { isIn, type Step } from "../../api/runs";
import type { Run } from "../../api/types";
import { routes } from "../../lib/routes";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Notice";
import { WebLink } from "../../ui/WebLink";
import { useApply } from "../purchase/apply";
import { BuyRest, GiveUp } from "../purchase/BuyRest";
import { RehearseAgain } from "../run/RehearseAgain";

export type Here = "report" | "brief" | "receipts";

interface Way {
  /** The screen on which the step is taken, unless that belongs to another run. */
  screen?: Here;
  href: string;
  label: string;
}

/** Returns the link for a step that is taken on another screen, and not by one button. */
function wayTo({ action, run: other, plan = "" }: Step, run: string): Way | undefined {
  const decision = routes.decision(run, plan);
  switch (action) {
    case "accept":
      return { screen: "report", href: decision, label: "Review the plan" };
    case "ask":
      return { screen: "report", href: decision, label: "Ask for approval" };
    case "withdraw":
      return { screen: "report", href: decision, label: "Withdraw the request" };
    case "take":
      return { screen: "report", href: routes.run(run), label: "See what would work" };
    case "apply":
      return { screen: "brief", href: `${routes.brief(run)}#apply`, label: "Have Rehearsal buy it" };
    case "order_by_hand":
      return { screen: "brief", href: routes.brief(run), label: "Open its brief and checklist" };
    case "settle":
      return { screen: "receipts", href: routes.receipts(run), label: "Record what was paid" };
    case "receipts":
      return { screen: "receipts", href: routes.receipts(run), label: "Open its receipts" };
    case "change":
      return { href: routes.reopen(run), label: "Add another catalog" };
    case "open_run":
      return { href: routes.run(other ?? run), label: `Open run ${other ?? run}` };
    default:
      return undefined;
  }
}

function CarryOn({ run, primary }: { run: string; primary: boolean }) {
  const resume = useApply(run);
  return (
    <>
      <Button
        look={primary ? "primary" : undefined}
        className="more"
        busy={resume.isPending}
        onClick={() => resume.mutate({})}
      >
        Carry on
      </Button>
      <Failure error={resume.error} />
    </>
  );
}

interface StepProps {
  run: Run;
  step: Step;
  primary?: boolean;
  here?: Here;
}

/** Returns the control for a step, or nothing if there is none or the screen has its own. */
export function controlFor({ run, step, primary = false, here }: StepProps) {
  if (step.action === "again") return <RehearseAgain run={run.id} minor={!primary} bare={!here} />;
  if (step.action === "rest") return <BuyRest run={run} step={step} primary={primary} />;
  if (step.action === "give_up") return <GiveUp run={run} />;
  if (step.action === "apply" && isIn(run, "interrupted")) return <CarryOn run={run.id} primary={primary} />;
  const way = wayTo(step.action === "wait" && isIn(run, "applying") ? { ...step, action: "receipts" } : step, run.id);
  if (!way || (here && way.screen === here)) return undefined;
  return (
    <Link className={primary ? "button primary more" : "button more"} href={way.href}>
      {way.label}
    </Link>
  );
}

export function NextSteps({ run, here }: { run: Run; here?: Here }) {
  // Every order is settled on the one screen, so one link serves for all.
  const steps = run.standing.next.filter(
    ({ action }, i, all) => action !== "settle" || all[i - 1]?.action !== "settle",
  );
  const shown = steps.flatMap((step, i) => {
    const control = controlFor({ run, step, primary: i === 0, here });
    const told = step.action === "wait" && steps.length === 1 && !isIn(run, "applying");
    return control || told ? { step, control } : [];
  });
  if (shown.length === 0) return null;
  return (
    <ul className="next-steps" aria-label="Next steps">
      {shown.map(({ step, control }) => (
        <li key={step.command}>
          {control}
          {step.action !== "receipts" && <p className="hint">{step.says}</p>}
          {step.link && here !== "receipts" && (
            <p className="hint">
              <WebLink href={step.link}>Open the shop's own page for the order</WebLink>
            </p>
          )}
        </li>
      ))}
    </ul>
  );
}
