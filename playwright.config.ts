import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/browsers.mjs";

const port = process.env.PORT ?? "4173";
const prefix = "/tools/joinlab/";
const baseURL = `http://127.0.0.1:${port}${prefix}`;

export default defineConfig({
  testDir: "e2e",
  // These need more than Chromium. scripts/hosts.sh runs them.
  testIgnore: "e2e/hosts/**",
  fullyParallel: true,
  // A test keeps about one and a half cores busy, so a single worker leaves part of a two-core machine idle.
  workers: Math.max(2, availableParallelism() >> 1),
  forbidOnly: true,
  // A test that passes only the second time is listed as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  // Generous, so that a busy machine makes tests slow and not flaky.
  timeout: 120_000,
  expect: { timeout: 30_000 },
  use: {
    baseURL,
    viewport: { width: 1440, height: 900 },
    launchOptions,
  },
  webServer: { command: `node e2e/server.mjs ${port} ${prefix}`, url: baseURL },
});
