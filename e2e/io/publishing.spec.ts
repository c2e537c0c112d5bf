/** Links, snippets and scenario files carry what their dialog lists, and nothing else. */
import { readFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import {
  button,
  card,
  chooseFile,
  csvFile,
  downloaded,
  dropFile,
  editor,
  expectOutput,
  expectRows,
  LARGE_CSV,
  saveScenarioFile,
  testdata,
  typeInFirstCell,
  writeScript,
} from "./helpers.ts";

const listed = (page) => page.getByRole("list", { name: "What goes out" }).getByRole("listitem");

async function linkedScenario(page) {
  const link = page.getByRole("textbox", { name: "Link" });
  await expect(link).toHaveValue(/#scenario=/);
  return String(inflateSync(Buffer.from((await link.inputValue()).split("=")[1], "base64url")));
}

test.beforeEach(({ page }) => page.goto("./"));

test("a script that is out of sight goes out only if asked", async ({ page }) => {
  await writeScript(page, "password = 'hunter2'", csvFile("staff.csv", "salary\n90000"));
  await button(page, "Back to the form").click();
  const FORM = ["The table df1: 5 rows of 2 columns", "The table df2: 5 rows of 2 columns", "The join"];

  await button(page, "Embed").click();
  await expect(listed(page)).toHaveText(FORM);
  expect(await page.getByLabel("Snippet").inputValue()).not.toMatch(/hunter2|staff|src="df1/);
  await button(page, "Close").click();

  await button(page, "Share").click();
  await expect(listed(page)).toHaveText(FORM);
  expect(await linkedScenario(page)).not.toMatch(/hunter2|staff/);
  expect(String((await saveScenarioFile(page)).bytes)).not.toMatch(/hunter2|staff|90000/);

  await button(page, "Share").click();
  await page.getByLabel("Also include the script").check();
  await expect(listed(page)).toHaveText([
    ...FORM,
    "The script: 1 line",
    "For the script: the whole file staff.csv (12 B)",
  ]);
  expect(String((await saveScenarioFile(page)).bytes)).toMatch(/hunter2.*90000/s);
});

test("a script goes out without the form's tables, but with the file that it reads", async ({ page }) => {
  await typeInFirstCell(page, "secret");
  await dropFile(card(page, "Right table"), "teams.csv", LARGE_CSV);
  await expectRows(page, "Right table").toContain("t0|0");
  await writeScript(page, "print(1)");
  await button(page, "Share").click();
  await expect(listed(page)).toHaveText(["The script: 1 line"]);
  expect(await linkedScenario(page)).not.toContain("secret");
  await button(page, "Close").click();

  await editor(page).fill("spark.read.csv('teams.csv')");
  await button(page, "Share").click();
  await expect(listed(page)).toHaveText(["The script: 1 line", /the whole file teams.csv/]);
  expect(String((await saveScenarioFile(page)).bytes)).not.toContain("secret");
});

test("a script can be removed, and undo brings it back", async ({ page }) => {
  await writeScript(page, "print(1)");
  await button(page, "Remove the script").click();
  await expect(button(page, "Edit this code")).toBeVisible();
  await button(page, "Undo").click();
  await expect(editor(page)).toHaveText("print(1)");
});

test("a script's files travel in a scenario file, also when it is saved again", async ({ page, browser, baseURL }) => {
  test.slow();
  await writeScript(page, "spark.read.csv('own.csv').show()", csvFile("own.csv", "kept"));
  async function passOn(sender) {
    const { name, bytes } = await saveScenarioFile(sender);
    const reader = await browser.newPage();
    await reader.goto(baseURL);
    await dropFile(reader.getByRole("banner"), name, bytes);
    await expect(editor(reader)).toContainText("own.csv");
    return reader;
  }
  const first = await passOn(page);
  const second = await passOn(first);
  await expectOutput(second, "|kept|");
  await Promise.all([first.close(), second.close()]);
});

test("a scenario file that lacks a script's file opens, and asks for it", async ({ page }) => {
  const table = (name) => ({ name, schema: "id int", rows: [] });
  const script = { code: "print('kept')", files: [{ ref: "lost", name: "own.csv" }] };
  const scenario = { version: 1, left: table("a"), right: table("b"), join: { how: "cross" }, script };
  await dropFile(page.getByRole("banner"), "old.joinlab.json", JSON.stringify(scenario));
  await expect(editor(page)).toHaveText("print('kept')");
  await expect(card(page, "Script")).toContainText("Not stored in this browser: own.csv");
});

test("whoever opens a scenario file gets the button for its cleaned file", async ({ page, browser, baseURL }) => {
  await dropFile(card(page, "Left table"), "teams.csv", `Export\n\n${LARGE_CSV}`);
  await expect(button(page, "teams.cleaned.csv")).toBeVisible();
  const { name, bytes } = await saveScenarioFile(page);
  const reader = await browser.newPage();
  await reader.goto(baseURL);
  await dropFile(reader.getByRole("banner"), name, bytes);
  expect(String((await downloaded(reader, button(reader, "teams.cleaned.csv"))).bytes)).toBe(LARGE_CSV);
  await reader.close();
});

test("whoever opens a script gets the button for the cleaned file that it reads", async ({ page }) => {
  await dropFile(card(page, "Left table"), "teams.csv", `Export\n\n${LARGE_CSV}`);
  await expect(button(page, "teams.cleaned.csv")).toBeVisible();
  await button(page, "Edit this code").click();
  await expect(editor(page)).toContainText("teams.cleaned.csv");
  const { name, bytes } = await saveScenarioFile(page);
  const reader = await page.context().browser().newPage();
  await reader.goto(page.url());
  await dropFile(reader.getByRole("banner"), name, bytes);
  expect(String((await downloaded(reader, button(reader, "teams.cleaned.csv"))).bytes)).toBe(LARGE_CSV);
  await reader.close();
});

test("a form's file goes with a script by its whole name, or by a tick", async ({ page }) => {
  await dropFile(card(page, "Right table"), "teams.csv", LARGE_CSV);
  await expectRows(page, "Right table").toContain("t0|0");
  await writeScript(page, "spark.read.csv('public_teams.csv')");
  await button(page, "Share").click();
  await expect(listed(page)).toHaveText(["The script: 1 line"]);
  await page.getByLabel("Include teams.csv from the form").check();
  await expect(listed(page)).toHaveText(["The script: 1 line", /the whole file teams.csv/]);
});

test("a workbook is listed with every sheet, whatever it is called", async ({ page }) => {
  const workbook = {
    name: "export",
    mimeType: "application/octet-stream",
    buffer: readFileSync(testdata("book.xlsx")),
  };
  await writeScript(page, "print(1)", workbook, csvFile("text.xls", "kept"));
  await button(page, "Share").click();
  await expect(listed(page)).toHaveText([
    "The script: 1 line",
    /^For the script: the whole file export \(.+\), with every sheet$/,
    "For the script: the whole file text.xls (4 B)",
  ]);
});

test("a renamed file goes out without its first name", async ({ page }) => {
  await writeScript(page, "print(1)", csvFile("layoffs.csv", "kept"));
  await page.getByLabel("Name of file 1").fill("data.csv");
  const saved = String((await saveScenarioFile(page)).bytes);
  expect(saved).toMatch(/data\.csv.*kept/s);
  expect(saved).not.toContain("layoffs");
});

test("a folder goes out without the files that were skipped", async ({ page }) => {
  await button(page, "Import into the left table").click();
  await chooseFile(page, button(page, "Choose a file…"), [
    csvFile(".env", "PASSWORD=hunter2"),
    csvFile("part-0.csv", LARGE_CSV),
  ]);
  await button(page, "Import").click();
  await expectRows(page, "Left table").toContain("t0|0");
  const { name, bytes } = await saveScenarioFile(page);
  expect(String(bytes)).not.toMatch(/hunter2|\.env/);
  await dropFile(page.getByRole("banner"), name, bytes);
  await expect(card(page, "Left table")).toContainText("read 1 file.");
});

test("the files of two embeds have two names", async ({ page }) => {
  await writeScript(page, "print(1)", csvFile("own.csv", "kept"));
  const names = new Set();
  for (const code of ["print(2)", "print(3)"]) {
    await editor(page).fill(code);
    await button(page, "Embed").click();
    await expect(page.getByLabel("Snippet")).toHaveValue(/src="script-\w+\.joinlab"/);
    names.add(await page.getByLabel("Snippet").inputValue());
    await button(page, "Close").click();
  }
  expect(names.size).toBe(2);
});
