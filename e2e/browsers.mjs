import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const onPath = (program) =>
  process.env.PATH?.split(delimiter)
    .map((folder) => join(folder, program))
    .find(existsSync);

export const firefoxPath = process.env.FIREFOX ?? onPath("firefox-esr") ?? onPath("firefox");

/**
 * The headless shell is Chromium without its toolbars, which the full browser builds anew for every test.
 * If none of these is found, Playwright uses the headless shell that it downloads.
 */
export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? onPath("chromium-headless-shell") ?? onPath("chromium"),
  args: ["--disable-gpu", "--disable-quic"],
};
