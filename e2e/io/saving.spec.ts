import { readFileSync, writeFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import {
  button,
  card,
  chooseFile,
  dropFile,
  expectRows,
  firstCell,
  LARGE_CSV,
  storedFiles,
  testdata,
  typeInFirstCell,
} from "./helpers.ts";

const LINK = `./${readFileSync(testdata("version-1/link.txt"), "utf8").trim()}`;

const storedCells = (page) =>
  page.evaluate(() =>
    Object.values(localStorage)
      .map((text) => JSON.parse(text).scenario.left.rows?.[0][0])
      .sort(),
  );

async function fillStorage(page) {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {}
    }
  });
}

const savedWork = (page) => page.getByRole("list", { name: "Saved work" }).getByRole("listitem");

test("every edit can be undone and redone, a run of typing as one", async ({ page }) => {
  await page.goto("./");
  await typeInFirstCell(page, "Heat");
  await dropFile(card(page, "Left table"), "teams.csv", LARGE_CSV);
  await expectRows(page, "Result").toContain("Heat|2999|7");
  await page.getByRole("radio", { name: /^inner/ }).check({ force: true });
  await expectRows(page, "Result").toEqual(["Heat|2999|7"]);

  await button(page, "Undo").click();
  await expectRows(page, "Result").toHaveLength(5);
  await page.keyboard.press("ControlOrMeta+z");
  await expectRows(page, "Result").toContain("Heat|11|7");
  await page.keyboard.press("ControlOrMeta+z");
  await expectRows(page, "Result").toContain("Mavs|11|4");
  await expect(button(page, "Undo")).toBeDisabled();

  for (let step = 0; step < 3; step++) await page.keyboard.press("ControlOrMeta+Shift+z");
  await expectRows(page, "Result").toEqual(["Heat|2999|7"]);
  await expect(button(page, "Redo")).toBeDisabled();
});

test("work survives an immediate reload, and a later visit", async ({ page, context }) => {
  await page.goto("./");
  await typeInFirstCell(page, "mine");
  await page.reload();
  await expect(firstCell(page)).toContainText("mine");
  await page.close();
  const later = await context.newPage();
  await later.goto("./");
  await expect(firstCell(later)).toContainText("mine");
});

test("a loaded file survives a reload, even when it has changed on disk", async ({ page }) => {
  const path = test.info().outputPath("teams.csv");
  writeFileSync(path, LARGE_CSV);
  await page.goto("./");
  await button(page, "Import into the left table").click();
  await chooseFile(page, button(page, "Choose a file…"), path);
  await button(page, "Import").click();
  await expectRows(page, "Result").toContain("Heat|2999|7");
  await expect.poll(() => storedFiles(page)).toBe(1);
  writeFileSync(path, "other");
  await page.reload();
  await expectRows(page, "Result").toContain("Heat|2999|7");
  await expect(card(page, "Left table")).toContainText("teams.csv");
});

for (const [what, address] of [
  ["a link", LINK],
  ["a lesson", "./#lesson=not-in"],
]) {
  test(`opening ${what} and editing it keeps the earlier work`, async ({ page }) => {
    await page.goto("./");
    await typeInFirstCell(page, "mine");
    await page.goto("./icon.svg");
    await page.goto(address);
    await expect(page.getByText("Your earlier work is kept under Recent.")).toBeVisible();
    await typeInFirstCell(page, "77");
    await page.reload();
    await expect(firstCell(page)).toContainText("77");
    await button(page, "Recent").click();
    await expect(savedWork(page)).toHaveCount(2);
    await savedWork(page).last().getByRole("button").first().click();
    await expect(firstCell(page)).toContainText("mine");
  });
}

test("two tabs keep their own work", async ({ page, context }) => {
  await page.goto("./");
  await typeInFirstCell(page, "first");
  await page.reload();
  const second = await context.newPage();
  await second.goto("./");
  await expect(firstCell(second)).toContainText("first");
  await typeInFirstCell(second, "second");
  await second.reload();
  await page.reload();
  await expect(firstCell(page)).toContainText("first");
  await expect(firstCell(second)).toContainText("second");

  const third = await context.newPage();
  await third.goto("./");
  await Promise.all([page.close(), second.close()]);
  expect(await storedCells(third)).toEqual(["first", "second"]);
});

test("deleting saved work frees its file, and can be undone", async ({ page }) => {
  await page.goto("./");
  await dropFile(card(page, "Left table"), "teams.csv", LARGE_CSV);
  await expectRows(page, "Result").toContain("Heat|2999|7");
  await expect.poll(() => storedFiles(page)).toBe(1);
  await button(page, "Recent").click();
  await button(page, "Start with empty tables").click();
  await page.reload();
  await button(page, "Recent").click();
  await page.getByRole("button", { name: /^Delete / }).click();
  await expect.poll(() => storedFiles(page)).toBe(0);
  await page.locator(".toast").getByRole("button", { name: "Undo" }).click();
  await expectRows(page, "Result").toContain("Heat|2999|7");
  await expect.poll(() => storedFiles(page)).toBe(1);
});

test("when storage is full the page says so, goes on, and recovers", async ({ page }) => {
  await page.goto("./");
  await fillStorage(page);
  await typeInFirstCell(page, "Heat");
  await expect(page.getByRole("alert")).toContainText("storage is full, so your work is not being saved");
  await expectRows(page, "Result").toContain("Heat|11|7");
  await page.evaluate(() => localStorage.clear());
  await typeInFirstCell(page, "Spurs");
  await expect(page.getByRole("alert")).toHaveCount(0);
});

// Only Chromium lets a test lower its quota.
test("when a file does not fit the page says so, and a reload asks for it", { tag: "@chromium" }, async ({
  page,
  context,
  baseURL,
}) => {
  await page.goto("./icon.svg");
  const browser = await context.newCDPSession(page);
  await browser.send("Storage.overrideQuotaForOrigin", { origin: new URL(baseURL).origin, quotaSize: 10_000 });
  await page.goto("./");
  await dropFile(card(page, "Left table"), "teams.csv", LARGE_CSV);
  await expect(page.getByRole("alert")).toContainText("storage is full, so a loaded file is not being saved");
  await expectRows(page, "Result").toContain("Heat|2999|7");
  await page.reload();
  await expect(card(page, "Left table")).toContainText("not stored in this browser");
});

test("when storage is blocked the page says so and goes on", async ({ page }) => {
  await page.addInitScript(() => {
    for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Access is denied.", "SecurityError");
        },
      });
    }
  });
  await page.goto("./");
  await dropFile(card(page, "Left table"), "teams.csv", LARGE_CSV);
  await expect(page.getByRole("alert")).toContainText("storage is blocked");
  await expectRows(page, "Result").toContain("Heat|2999|7");
});

test("a damaged or newer autosave is left alone", async ({ page }) => {
  const records = { "joinlab.work.a": "{", "joinlab.work.b": '{"id":"b","savedAt":9e15,"scenario":{"version":2}}' };
  await page.goto("./icon.svg");
  await page.evaluate((records) => Object.assign(localStorage, records), records);
  await page.goto("./");
  await typeInFirstCell(page, "mine");
  await page.reload();
  await expect(firstCell(page)).toContainText("mine");
  expect(await page.evaluate(() => ({ ...localStorage }))).toMatchObject(records);
});

test("the last edit in any tab is the latest work, and Recent tells the works apart", async ({ page, context }) => {
  await page.goto("./");
  await typeInFirstCell(page, "first");
  await expect.poll(() => storedCells(page)).toEqual(["first"]);
  const second = await context.newPage();
  await second.goto("./");
  await typeInFirstCell(second, "second");
  await expect.poll(() => storedCells(second)).toEqual(["first", "second"]);
  await second.close();
  await page.close();

  const later = await context.newPage();
  await later.goto("./");
  await expect(firstCell(later)).toContainText("second");
  await button(later, "Recent").click();
  await expect(savedWork(later)).toHaveText([/df1: second, 11/, /df1: first, 11/]);
  await expect(later.getByText("Safari erases a site’s data after seven days without a visit.")).toBeVisible();
});

test("work that another tab has open survives its deletion, with its file", async ({ page, context }) => {
  await page.goto("./");
  await dropFile(card(page, "Left table"), "teams.csv", LARGE_CSV);
  await expect.poll(() => storedFiles(page)).toBe(1);
  await expect.poll(() => storedCells(page)).toHaveLength(1);
  const second = await context.newPage();
  await second.goto("./#lesson=not-in");
  await button(second, "Recent").click();
  await second.getByRole("button", { name: /^Delete / }).click();
  await expect(second.locator(".toast")).toContainText("open in another tab, so it is kept");
  await second.close();
  await expect.poll(() => storedFiles(page)).toBe(1);
  await page.reload();
  await expectRows(page, "Result").toContain("Heat|2999|7");
});

test("work that did not fit is still warned of after a reload, and is not said to be kept", async ({ page }) => {
  await page.goto("./");
  await fillStorage(page);
  await typeInFirstCell(page, "mine");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await page.goto("./#lesson=not-in");
  await expect(page.locator(".toast")).toContainText("Your earlier work could not be saved");
  await page.reload();
  await expect(page.getByRole("alert")).toContainText("storage is full");
  await button(page, "Recent").click();
  await savedWork(page)
    .getByRole("button", { name: /not saved: only this tab has it/ })
    .click();
  await expect(firstCell(page)).toContainText("mine");
});

test("the first saved edit asks the browser to keep the site's data", async ({ page }) => {
  await page.addInitScript(() => {
    globalThis.asked = 0;
    StorageManager.prototype.persist = async () => ++globalThis.asked > 0;
  });
  await page.goto("./");
  await expect(firstCell(page)).toBeVisible();
  expect(await page.evaluate(() => globalThis.asked)).toBe(0);
  await typeInFirstCell(page, "mine");
  await expect.poll(() => page.evaluate(() => globalThis.asked)).toBe(1);
});
