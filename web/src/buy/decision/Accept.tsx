import { useMutation } from "@tanstack/react-query";
import { useLocation } from "wouter";
import { cache } from "../../api/cache";
import { api, call } from "../../api/client";
import { useSecondsLeft } from "../../api/clock";
import { isRefusal } from "../../api/refusal";
import { ofRun, refreshRun } from "../../api/runs";
import type { Api } from "../../api/types";
import { emptySeats, signedBy } from "../../approval/approvals";
import { useMe } from "../../auth/me";
import { Barred } from "../../auth/Permitted";
import { money } from "../../lib/money";
import { routes } from "../../lib/routes";
import { countdown } from "../../lib/time";
import { list } from "../../lib/words";
import { Button } from "../../ui/Button";
import { Icon } from "../../ui/Icon";
import { Failure, Notice } from "../../ui/Notice";
import { type PlanProps, planName } from "../report/plans";
import { AsksAgain, RehearseAgain } from "../run/RehearseAgain";
import { noteChanges } from "./ReportStanding";

interface Props extends PlanProps {
  /** Absent if the plan does not qualify. */
  seats?: Api["PlanSeats"];
}

function WhyNot({ seats }: { seats: Api["PlanSeats"] }) {
  const me = useMe().data;
  const needs = `It needs: ${list(emptySeats(seats))}.`;
  if (signedBy(seats, me?.id)) {
    return (
      <Notice tone="good" title="Your approval is recorded.">
        <p>The brief is issued when somebody else fills the rest. {needs}</p>
      </Notice>
    );
  }
  if (seats.seats.length === 0)
    return <Barred>The rules here give this plan no seat, so nobody can approve it.</Barred>;
  if (!me?.permissions.includes("approve")) return <Barred>Your role does not let you approve or decline.</Barred>;
  return <Barred>The rules do not let you fill an empty seat of this plan. {needs}</Barred>;
}

export function Accept({ report, plan, seats }: Props) {
  const { run } = report;
  const name = planName(plan, report);
  const [, navigate] = useLocation();
  const left = useSecondsLeft(plan.expires_at);
  const accept = useMutation({
    mutationFn: async () => {
      const pending = api.POST("/api/runs/{run}/accept", { ...ofRun(run), body: { plan: plan.id } });
      // Until the last approval, there is no brief.
      return (await pending).response.status === 202 ? null : call(pending);
    },
    onSuccess: async (brief) => {
      if (!brief) return;
      cache.setQueryData(["brief", run], brief);
      // The brief's screen depends on the run's standing, so refresh that first.
      await refreshRun(run);
      navigate(routes.brief(run));
    },
    onError: (error) =>
      isRefusal(error, "source_changed") && error.changes.length > 0 && noteChanges(run, error.changes),
    // With no brief to go to, the button stays busy until the seats show the approval.
    onSettled: (brief) => (brief ? undefined : refreshRun(run)),
  });
  if (!plan.qualifies) {
    return (
      <Notice tone="warn" title={`“${name}” cannot be accepted.`}>
        <p>{plan.why_not ?? plan.drawbacks[0]} Choose a plan that qualifies.</p>
      </Notice>
    );
  }
  if (left === 0) {
    return (
      <Notice tone="warn" title={`The time to accept “${name}” is up.`}>
        <RehearseAgain run={run} />
      </Notice>
    );
  }
  if (seats && !seats.may_sign) return <WhyNot seats={seats} />;
  const last = seats?.last ?? true;
  return (
    <>
      <Button look="primary" className="accept" action={accept}>
        <span>
          {last ? "Accept" : "Approve"} “{name}”: {money(plan.quoted, report)} as planned, at most{" "}
          {money(plan.cap, report)}
          <small>
            {last ? "You get a signed brief." : "Somebody else must approve it too."} Nothing will be ordered.
          </small>
        </span>
      </Button>
      <p className="hint" role="timer">
        <Icon name="clock" /> {countdown(left)} left. The offers are checked again{" "}
        {last ? "when you accept" : "at the last approval"}.
      </p>
      {last && !accept.error && <AsksAgain run={run} />}
      <Failure error={accept.error} />
      {isRefusal(accept.error, "incomplete_evidence", "source_changed") && <RehearseAgain run={run} />}
    </>
  );
}
