import { defineConfig } from "@playwright/test";
import base from "../../playwright.config.ts";
import { firefoxPath } from "../browsers.mjs";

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
      name: "firefox",
      testMatch: ["script/sandbox.spec.ts", "embed/offline.spec.ts", "embed/own-work.spec.ts", "io/saving.spec.ts"],
      grepInvert: /@chromium/,
      timeout: base.timeout,
      // This channel drives the system's own Firefox. Playwright 1.65 and later need a newer one than Debian has.
      use: { browserName: "firefox", channel: "moz-firefox", launchOptions: { executablePath: firefoxPath } },
    },
  ],
});
