import { test as base, expect } from "@playwright/test";
import { scratch, startServer } from "../../scripts/server.js";

export interface Server {
  url: string;
  /** Its data folder. */
  data: string;
  stop: () => Promise<void>;
  /** Starts it again, at the same address and with the same data. */
  start: () => Promise<void>;
}

/** The port of this worker's last server. Playwright reuses a page only while the base URL stays the same. */
let lastPort = "0";

/** Gives each test a real server with no data, and a page that must keep to it and to its content policy. */
export const test = base.extend<{ env: Record<string, string>; server: Server }>({
  env: [{}, { option: true }],

  server: async ({ env }, use) => {
    const folder = scratch();
    const options = {
      binary: process.env.REHEARSAL_BINARY ?? "",
      data: folder.path,
      env: { REHEARSAL_NAME: "Test buyer", ...env },
    };
    // Another program may have taken the port since the last test.
    let running = await startServer({ ...options, port: lastPort }).catch(() => startServer(options));
    const { url } = running;
    lastPort = new URL(url).port;
    const start = async () => {
      running = await startServer({ ...options, port: lastPort });
    };
    await use({ url, data: folder.path, start, stop: () => running.stop() });
    await running.stop();
    folder.remove();
  },

  baseURL: ({ server }, use) => use(server.url),

  page: async ({ page, server, env }, use) => {
    const faults: string[] = [];
    const allowed = [server.url, env.REHEARSAL_OIDC_ISSUER];
    page.on("request", (request) => {
      if (!allowed.includes(new URL(request.url()).origin)) faults.push(`a request to ${request.url()}`);
    });
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => {
      faults.push(`a dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export { expect };
