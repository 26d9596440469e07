import type { Api, Problem } from "./types";

/** An error from the API: why something was not done, and what to do about it. */
export class Refusal extends Error {
  readonly code: string;
  readonly remedy?: string;
  readonly problems: Problem[];
  readonly changes: string[];
  /** A part-bought run to finish, in place of buying its items again. */
  readonly restOf?: string;

  constructor(why: Api["Error"]) {
    super(why.message);
    this.code = why.code;
    this.remedy = why.remedy;
    this.problems = why.problems ?? [];
    this.changes = why.changes ?? [];
    this.restOf = why.rest_of;
  }
}

/** Reads a failed reply, which a proxy may have written in place of the server. */
export function refusalFrom(status: number, body: unknown): Refusal {
  if (typeof body === "object" && body !== null && "code" in body && "detail" in body) {
    const failure = body as Api["Failure"];
    return new Refusal({ ...failure, message: failure.detail });
  }
  const code = status === 401 ? "unauthenticated" : "internal";
  return new Refusal({ code, message: `The server answered with status ${status}.`, remedy: "Try again." });
}

export function isRefusal(error: unknown, ...codes: string[]): error is Refusal {
  return error instanceof Refusal && codes.includes(error.code);
}

export const problemsOf = (error: unknown) => (error instanceof Refusal ? error.problems : []);
