import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function chromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (!found) throw new Error("The browser tests need Chromium. Put it on PATH, or give its path in CHROMIUM.");
  return found;
}

// Each test gets a window, and Chromium would load two pages of its own for that window's address bar.
// They take about a second of processor time, which is more than many tests do.
const costly =
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,SpareRendererForSitePerProcess";
// Chromium heeds only the last list of features to switch off, so those that Playwright relies on are repeated.
const unwanted = [
  "AvoidUnnecessaryBeforeUnloadCheckSync,AvoidCorsURLLoaderRestartOnRedirect,DestroyProfileOnBrowserClose,PaintHolding",
  "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,ThirdPartyStoragePartitioning",
  "AimEnabled,LensOverlay,MediaRouter,NetworkTimeServiceQuerying,OptimizationHints,PreconnectToSearch",
];

export default defineConfig({
  testDir: "e2e",
  globalSetup: "./e2e/support/build.ts",
  workers: 2,
  fullyParallel: true,
  forbidOnly: true,
  reporter: "list",
  // These only end a test that is stuck. They leave room for a machine under load.
  timeout: 180_000,
  expect: { timeout: 30_000 },
  use: {
    actionTimeout: 30_000,
    locale: "en-US",
    timezoneId: "America/Los_Angeles",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: chromium(),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        `--disable-features=${[costly, ...unwanted].join()}`,
      ],
    },
  },
  projects: [
    { name: "journeys", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "bench.ts" },
  ],
});
