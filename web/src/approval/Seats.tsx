import { useMutation } from "@tanstack/react-query";
import { api, call } from "../api/client";
import { ofRun, refreshRun } from "../api/runs";
import type { Api } from "../api/types";
import { useIsTeam, useMay, useMe } from "../auth/me";
import { localTime } from "../lib/time";
import { Badge } from "../ui/Badge";
import { ConfirmAction } from "../ui/Confirm";
import { Failure } from "../ui/Notice";
import { Sentences } from "../ui/Sentences";

const nameOf = ({ name, by }: Api["Approval"]) => name ?? by;

function Revoke({ approvals, approval }: { approvals: Api["Approvals"]; approval: Api["Approval"] }) {
  const { run, status } = approvals;
  const mine = useMe().data?.id === approval.by;
  const administers = useMay("administer");
  const revoke = useMutation({
    mutationFn: () => call(api.POST("/api/runs/{run}/revoke", { ...ofRun(run), body: { by: approval.by } })),
    onSettled: () => refreshRun(run),
  });
  const allowed = mine ? approvals.may_revoke : administers && (status === "awaiting" || status === "accepted");
  if (!allowed || approval.revoked_at) return <Failure error={revoke.error} />;
  return (
    <ConfirmAction
      opener={mine ? "Revoke your approval" : `Revoke the approval of ${nameOf(approval)}`}
      label="Revoke it"
      action={revoke}
    >
      {status === "awaiting"
        ? "The seat becomes empty again."
        : "The brief can then never be applied. A copy that was downloaded will look the same, and fail the check on this server."}
    </ConfirmAction>
  );
}

function Standing({ approval }: Api["Seat"]) {
  if (!approval) return <Badge tone="plain" icon="clock" word="Empty" />;
  if (approval.revoked_at) return <Badge tone="bad" icon="cross" word="Revoked" />;
  return <Badge tone="good" icon="check" word="Approved" />;
}

/** The seats of one plan and who filled them. One person deciding alone sees only their approval, once given. */
export function Seats({ approvals, plan }: { approvals: Api["Approvals"]; plan: string }) {
  const team = useIsTeam();
  const seats = approvals.plans.find((one) => one.plan === plan)?.seats ?? [];
  if (seats.length === 0 || (!team && seats.length === 1 && !seats[0]?.approval)) return null;
  const revoked = approvals.history.flatMap((a) =>
    a.plan === plan && a.revoked_at
      ? `${a.revoked_by} revoked ${a.revoked_by === nameOf(a) ? "their own" : `${nameOf(a)}'s`} approval, ${localTime(a.revoked_at)}.`
      : [],
  );
  return (
    <div className="stack tight">
      <ul className="seats" aria-label="Seats">
        {seats.map(({ name, approval }) => (
          <li key={name} className="stack tight">
            <div className="row spread">
              <p>
                <strong className="seat">{name}</strong>
                <span className="hint">
                  {approval ? `${nameOf(approval)}, ${localTime(approval.at)}` : "Nobody has signed yet"}
                </span>
              </p>
              <Standing name={name} approval={approval} />
            </div>
            {approval && <Revoke approvals={approvals} approval={approval} />}
          </li>
        ))}
      </ul>
      <div className="stack hint">
        <Sentences of={revoked} first={3} />
      </div>
    </div>
  );
}
