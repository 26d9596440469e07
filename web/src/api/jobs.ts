import { api, call } from "./client";
import { isRefusal, Refusal, refusalFrom } from "./refusal";
import type { Api } from "./types";

/** The delay before the nth poll. It grows, so that a quick job is seen at once and a long one is polled less. */
export const pollMs = (n: number) => Math.min(25 * 1.5 ** n, 1000);

/** Runs a job on the server, and returns the field that holds its result. */
export async function runJob<K extends keyof Api["Job"]>(work: Api["Errand"], result: K, key?: string) {
  let job = await call(api.POST("/api/jobs", { body: work, params: { header: { "Idempotency-Key": key } } }));
  for (let n = 0; job.state === "running"; n++) {
    await new Promise((resolve) => setTimeout(resolve, pollMs(n)));
    try {
      job = await call(api.GET("/api/jobs/{job}", { params: { path: { job: job.id } } }));
    } catch (error) {
      if (!isRefusal(error, "unreachable")) throw error;
    }
  }
  const value = job[result];
  if (value === undefined) throw new Refusal(job.failure ?? { code: "internal", message: "The job gave no result." });
  return value;
}

/** Uploads a file for a job to read, and returns its id. The upload link needs no sign-in. */
export async function upload(file: Blob): Promise<string> {
  const { id, link } = await call(api.POST("/api/uploads", { body: { size: file.size } }));
  const request = { method: link.method, headers: link.headers, body: file, credentials: "omit" } as const;
  const response = await fetch(link.url, request).catch(() => {
    throw new Refusal({ code: "upload_failed", message: "The file could not be sent.", remedy: "Try again." });
  });
  if (!response.ok) throw refusalFrom(response.status, await response.json().catch(() => null));
  return id;
}
