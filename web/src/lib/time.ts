export const localZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone;

/** Reads the wall clock of an RFC 3339 time, as if it were UTC. A report's times are in its request's zone. */
const wallMs = (time: string) => Date.parse(`${time.slice(0, 19)}Z`);

function wall(options: Intl.DateTimeFormatOptions) {
  const format = new Intl.DateTimeFormat("en-US", { ...options, timeZone: "UTC" });
  return (time: string) => format.format(wallMs(time));
}

const date = { weekday: "short", month: "short", day: "numeric" } as const;
const clock = { hour: "numeric", minute: "2-digit" } as const;

/** "Fri, Jan 1" */
export const wallDay = wall(date);
/** "6:00 PM" */
export const wallClock = wall(clock);
/** "Fri, Jan 1, 6:00 PM" */
export const wallTime = wall({ ...date, ...clock });

const viewers = new Intl.DateTimeFormat("en-US", { dateStyle: "medium", timeStyle: "short" });

/** Writes a real instant in the viewer's own zone. */
export const localTime = (time: string) => viewers.format(Date.parse(time));

/** Writes a length of time by its two largest units: "23 h 58 min". */
export function span(seconds: number): string {
  const days = Math.floor(seconds / 86_400);
  const parts = [
    [days, days === 1 ? "day" : "days"],
    [Math.floor(seconds / 3600) % 24, "h"],
    [Math.floor(seconds / 60) % 60, "min"],
  ] as const;
  const first = parts.findIndex(([n]) => n > 0);
  if (first < 0) return `${Math.floor(seconds)} s`;
  return parts
    .slice(first, first + 2)
    .filter(([n]) => n > 0)
    .map((part) => part.join(" "))
    .join(" ");
}

/** "14:05" in the last hour, and a span before it. */
export function countdown(seconds: number): string {
  return seconds >= 3600 ? span(seconds) : `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** Writes an instant as a zone's clocks show it, in a form that sorts: "2027-06-11 18:00". */
export function wallNow(ms: number, timeZone: string): string {
  const options = { dateStyle: "short", timeStyle: "short" } as const;
  try {
    return new Date(ms).toLocaleString("sv-SE", { ...options, timeZone });
  } catch {
    // A reopened request may name a zone that the server knows and this browser does not.
    return new Date(ms).toLocaleString("sv-SE", options);
  }
}
