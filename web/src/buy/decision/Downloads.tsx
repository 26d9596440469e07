import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api, call } from "../../api/client";
import { runJob } from "../../api/jobs";
import { ofRun } from "../../api/runs";
import { download, save } from "../../lib/links";
import { Button } from "../../ui/Button";
import { Failure } from "../../ui/Notice";

interface Props {
  label: ReactNode;
  look?: "primary" | "quiet";
  fetchAndSave: () => Promise<void>;
}

/** A download that is fetched first, since a plain link would not carry the sign-in. */
export function DownloadButton({ label, look, fetchAndSave }: Props) {
  const saving = useMutation({ mutationFn: fetchAndSave });
  return (
    <>
      <Button look={look} className="more" icon="down" action={saving}>
        {label}
      </Button>
      <Failure error={saving.error} />
    </>
  );
}

export function BundleButton({ run }: { run: string }) {
  const zip = async () => download((await runJob({ bundle: { run } }, "download")).url, `rehearsal-${run}.zip`);
  return <DownloadButton label="All the evidence (zip)" fetchAndSave={zip} />;
}

/** Saves a brief's exact bytes, since they are signed. The server names the file, and marks a revoked one. */
async function saveBrief(run: string, path: "/api/runs/{run}/brief" | "/api/runs/{run}/brief.html", ending: string) {
  const pending = api.GET(path, { ...ofRun(run), parseAs: "blob" });
  const bytes = await call(pending);
  const disposition = (await pending).response.headers.get("Content-Disposition") ?? "";
  save(bytes, /filename="?([^";]+)/.exec(disposition)?.[1] ?? `brief-${run}.${ending}`);
}

/** With record, the brief can no longer be bought from, so no button is highlighted. */
export function Downloads({ run, record }: { run: string; record: boolean }) {
  return (
    <div className="row downloads">
      <DownloadButton
        look={record ? undefined : "primary"}
        label="Printable brief"
        fetchAndSave={() => saveBrief(run, "/api/runs/{run}/brief.html", "html")}
      />
      <DownloadButton label="Brief as JSON" fetchAndSave={() => saveBrief(run, "/api/runs/{run}/brief", "json")} />
      <BundleButton run={run} />
    </div>
  );
}
