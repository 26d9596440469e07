import { beforeEach, expect, test, vi } from "vitest";

/** A tab's storage. Like the browser's, it lists its keys as its own properties. */
const storage = {
  getItem(this: Record<string, string>, key: string) {
    return this[key] ?? null;
  },
  setItem(this: Record<string, string>, key: string, value: string) {
    this[key] = value;
  },
  removeItem(this: Record<string, string>, key: string) {
    delete this[key];
  },
};

const tokenOf = (sub: string) => `head.${btoa(JSON.stringify({ iss: "https://issuer.example", sub }))}.signature`;

/** Loads the page afresh in the same tab. */
async function loadPage() {
  vi.resetModules();
  const [events, reload] = [new EventTarget(), vi.fn()];
  vi.stubGlobal("addEventListener", events.addEventListener.bind(events));
  const { createTabStore } = await import("../lib/store");
  const { guardTab, keepTokens, session } = await import("./session");
  const note = createTabStore("rehearsal.note/1", "");
  guardTab();
  return {
    note,
    signIn: (sub: string) => keepTokens({ id_token: tokenOf(sub), expires_in: 3600 }),
    endSession: () => session.set(null),
    /** Shows the page again from the browser's memory, and says whether it had itself loaded anew. */
    wake() {
      vi.stubGlobal("location", { reload });
      events.dispatchEvent(Object.assign(new Event("pageshow"), { persisted: true }));
      return reload.mock.calls.length > 0;
    },
  };
}

beforeEach(() => void vi.stubGlobal("sessionStorage", Object.create(storage)));

test("each person who signs in on a tab finds their own work, and nobody else's", async () => {
  const left: Record<string, string> = {};
  for (const [turn, person] of ["ann", "ann", "bob", "cy", "ann", "bob", "bob", "cy"].entries()) {
    const page = await loadPage();
    page.signIn(person);
    expect(page.note.get(), `turn ${turn}`).toBe(left[person] ?? "");
    expect((await loadPage()).note.get(), `turn ${turn}, reloaded`).toBe(left[person] ?? "");
    left[person] = `${person} at turn ${turn}`;
    page.note.set(left[person]);
    page.endSession();
  }
});

test("work from before owners were recorded stays with whoever is still signed in", async () => {
  sessionStorage.setItem("rehearsal.note/1", '"a tent"');
  sessionStorage.setItem("rehearsal.session/1", JSON.stringify({ idToken: tokenOf("ann"), expiresMs: 0 }));
  const page = await loadPage();
  page.signIn("ann");
  expect(page.note.get()).toBe("a tent");
});

test("work whose owner is unknown goes to nobody", async () => {
  sessionStorage.setItem("rehearsal.note/1", '"a tent"');
  const page = await loadPage();
  page.signIn("bob");
  expect(page.note.get()).toBe("");
});

test("going back does not wake an earlier person's page", async () => {
  const earlier = await loadPage();
  earlier.signIn("ann");
  expect(earlier.wake()).toBe(false);
  (await loadPage()).signIn("bob");
  expect(earlier.wake()).toBe(true);
});
