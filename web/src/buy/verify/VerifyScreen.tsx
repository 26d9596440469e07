import { useMutation } from "@tanstack/react-query";
import { api, call } from "../../api/client";
import { runJob, upload } from "../../api/jobs";
import { isRefusal, Refusal } from "../../api/refusal";
import type { Api } from "../../api/types";
import { localTime } from "../../lib/time";
import { list } from "../../lib/words";
import { DropZone } from "../../ui/DropZone";
import { Waiting } from "../../ui/Loaded";
import { Failure, Notice, sayProblem, type Tone } from "../../ui/Notice";
import { Screen, Section } from "../../ui/Screen";
import { Sentences } from "../../ui/Sentences";

/** The most that the server checks for someone with no account. */
const mostOpenBytes = 4 << 20;

async function check(file: File): Promise<Api["Verification"]> {
  const name = file.name.slice(-200);
  if (file.size < mostOpenBytes && (await file.slice(0, 2).text()) !== "PK") {
    const headers = { "Content-Type": "application/octet-stream" };
    return call(
      api.POST("/api/verify", { params: { query: { name } }, headers, body: "", bodySerializer: () => file }),
    );
  }
  try {
    return await runJob({ verify: { name, upload: await upload(file) } }, "verification");
  } catch (error) {
    if (!isRefusal(error, "unauthenticated")) throw error;
    throw new Refusal({
      code: error.code,
      message: "Checking a bundle needs an account.",
      remedy: "Sign in, or check the brief that is inside it.",
    });
  }
}

/** The colour and wording of each result. Only a signed file is green. */
const looks: Record<Api["Verification"]["verdict"], [Tone, string]> = {
  signed: ["good", "is intact."],
  unsigned: ["warn", "is not signed."],
  revoked: ["bad", "has been revoked. Do not buy from it."],
  failed: ["bad", "failed the check. Do not rely on it."],
};

function Result({ name, result }: { name: string; result: Api["Verification"] }) {
  const { ok, verdict, says, title, plan, accepted_by, accepted_at, expired, expires_at } = result;
  // Anyone can sign a brief with a key of their own, so being intact is not enough for a green light.
  const foreign = verdict === "signed" && !result.checked.some((line) => line.startsWith("The signer"));
  const [tone, words] = foreign ? (["warn", "is intact, but this server did not sign it."] as const) : looks[verdict];
  return (
    <div className="stack">
      <Notice tone={tone} title={`${name} ${words}`}>
        {verdict !== "failed" && <p>{says}</p>}
        <Sentences of={result.problems.map(sayProblem)} />
        {ok && accepted_at && (
          <p>
            {title && `${title}: `}plan {plan}, accepted by {accepted_by}, {localTime(accepted_at)}.
          </p>
        )}
      </Notice>
      {result.reworded && (
        <Notice tone="warn" title={`Its facts hold, but the wording of ${list(result.reworded)} is not checked.`} />
      )}
      {ok && expired && expires_at && <Notice tone="warn" title={`It expired ${localTime(expires_at)}.`} />}
      {result.checked.length > 0 && (
        <Section card title={ok ? "Checked" : "Only these parts passed"}>
          <Sentences of={result.checked} first={20} />
        </Section>
      )}
      {result.not_checked.length > 0 && (
        <Section card title="Not checked">
          <Sentences of={result.not_checked} first={20} />
        </Section>
      )}
    </div>
  );
}

export function VerifyScreen() {
  const checking = useMutation({ mutationFn: check });
  return (
    <Screen
      narrow
      title="Check a brief"
      lead="See whether a brief or a bundle is exactly as it was signed. A brief needs no account."
    >
      <DropZone
        label="Drop a brief or a bundle here, or choose one"
        hint="The printable page, the JSON or the zip"
        onFiles={([file]) => file && checking.mutate(file)}
      />
      {checking.isPending && <Waiting>Checking {checking.variables.name}…</Waiting>}
      <Failure error={checking.error} />
      {checking.isSuccess && <Result name={checking.variables.name} result={checking.data} />}
    </Screen>
  );
}
