import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { defineConfig } from "@playwright/test";

function chromium(): string {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM || onPath.find((path) => existsSync(path));
  if (!found) throw new Error("The browser tests need Chromium. Put it on PATH, or give its path in CHROMIUM.");
  return found;
}

// For each window's address bar, Chromium would load two pages of its own, at a second of processor time.
const costly =
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,SpareRendererForSitePerProcess";
// These would give each navigation a new frame or process.
const perNavigation = "RenderDocument,ProactivelySwapBrowsingInstance,OriginKeyedProcessesByDefault";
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
    // A worker keeps one page, which Playwright resets between tests. A new one would start a new process.
    reuseContext: true,
    reducedMotion: "reduce",
    launchOptions: {
      executablePath: chromium(),
      args: [
        // No page lives long enough to repay V8's slowest optimiser, and axe makes much short-lived garbage.
        "--js-flags=--no-turbofan --no-flush-bytecode --min-semi-space-size=32",
        "--disable-site-isolation-trials",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        `--disable-features=${[costly, perNavigation, ...unwanted].join()}`,
      ],
    },
  },
  projects: [
    { name: "journeys", testMatch: "*.spec.ts" },
    { name: "bench", testMatch: "bench.ts" },
  ],
});
