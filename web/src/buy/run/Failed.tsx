import { Refusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { Failure } from "../../ui/Failure";
import { ChangeRequest, RehearseAgain } from "./RehearseAgain";
import { Remedies } from "./Remedies";

/** Says why a run failed, and what to try. A run that is too large would only fail again, so it is not offered as it is. */
export function Failed({ run, why }: { run: string; why: Api["Error"] }) {
  const isTooLarge = why.code === "limit_exceeded";
  return (
    <>
      <Failure error={new Refusal(why)} />
      {why.fixes && (
        <section className="stack tight">
          <h2>{isTooLarge ? "What would make it fit" : "What would make it smaller"}</h2>
          <Remedies run={run} of={why.fixes} />
          <p className="hint">Choosing a change rehearses the request with it. Nothing will be ordered.</p>
        </section>
      )}
      {isTooLarge ? <ChangeRequest run={run} /> : <RehearseAgain run={run} minor={why.fixes !== undefined} />}
    </>
  );
}
