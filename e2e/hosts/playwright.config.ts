import { defineConfig } from "@playwright/test";
import base from "../../playwright.config.ts";
import { firefoxPath } from "../browsers.mjs";

const firefox = {
  grepInvert: /@chromium/,
  timeout: base.timeout,
  // This channel drives the system's own Firefox. Playwright 1.65 and later need a newer one than Debian has.
  use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: firefoxPath } },
} as const;

export default defineConfig({
  ...base,
  testDir: "..",
  testIgnore: [],
  outputDir: "../../test-results/hosts",
  timeout: 600_000,
  // Firefox and the builds of the sites need both cores of a small machine.
  workers: "50%",
  webServer: { ...base.webServer, cwd: "../.." },
  projects: [
    { name: "hosts", testMatch: "hosts/*.spec.ts" },
    {
      ...firefox,
      name: "firefox",
      testMatch: ["embed/offline.spec.ts", "embed/own-work.spec.ts", "io/saving.spec.ts"],
    },
    // About one time in ten, Firefox 153 hangs when this test's script makes a worker within its own.
    { ...firefox, name: "firefox sandbox", testMatch: "script/sandbox.spec.ts", timeout: 30_000, retries: 3 },
  ],
});
