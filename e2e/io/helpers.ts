import { readFileSync } from "node:fs";
import { expect } from "@playwright/test";

export const testdata = (name) => new URL(`./testdata/${name}`, import.meta.url).pathname;

/** Opens an empty page of the site, with `engine` started. */
export async function startEngine(page, workers = 2) {
  await page.route("**/blank", (route) => route.fulfill({ contentType: "text/html", body: "<title>API</title>" }));
  await page.goto("./blank");
  await page.evaluate(async (workers) => {
    globalThis.engine = await (await import("./joinlab.js")).createEngine({ workers });
  }, workers);
}

export const grid = (page, name) => page.getByRole("grid", { name, exact: true });
export const button = (page, name) => page.getByRole("button", { name, exact: true });
export const card = (page, name) => page.getByRole("region", { name, exact: true });

/** The rows that a grid draws, sorted if asked, each as its cells with | between them. */
export function expectRows(page, name, sorted = false) {
  return expect.poll(async () => {
    const rows = await grid(page, name)
      .locator("tbody tr:not(.fresh)")
      .evaluateAll((rows) =>
        rows.map((row) =>
          Array.from(row.querySelectorAll("td.cell"), (cell) =>
            Array.from(cell.childNodes, (node) => (node.matches?.("textarea, button") ? "" : node.textContent)).join(
              "",
            ),
          ).join("|"),
        ),
      );
    return sorted ? rows.sort() : rows;
  });
}

export const firstCell = (page) => grid(page, "Left table").locator("td.cell").first();

export async function typeInFirstCell(page, text) {
  await firstCell(page).click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type(text);
  await expect(firstCell(page)).toContainText(text);
}

export async function paste(locator, text) {
  await locator.click();
  await locator.evaluate((element, text) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    element.ownerDocument.activeElement.dispatchEvent(
      new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }),
    );
  }, text);
}

export const dropFile = (locator, name, content) => dropFiles(locator, { [name]: content });

export function dropFiles(locator, contents) {
  return locator.evaluate(
    (element, files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, base64] of files) {
        dataTransfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
      }
      element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    Object.entries(contents).map(([name, content]) => [name, Buffer.from(content).toString("base64")]),
  );
}

export async function chooseFile(page, opener, file) {
  const chooser = page.waitForEvent("filechooser");
  await opener.click();
  await (await chooser).setFiles(file);
}

export async function downloaded(page, opener) {
  const event = page.waitForEvent("download");
  await opener.click();
  const download = await event;
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** Too many rows to become an editable table. */
export const LARGE_CSV = `team,n\n${Array.from({ length: 3000 }, (_, n) => `${n === 2999 ? "Heat" : `t${n}`},${n}\n`).join("")}`;

export const editor = (page) => page.getByRole("textbox", { name: "Python script" });
export const PYTHON_STARTS = { timeout: 120_000 };

export const csvFile = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });

/** Opens the editor with this script, and adds these files to it. */
export async function writeScript(page, code, ...files) {
  await button(page, "Edit this code").click();
  await editor(page).fill(code);
  for (const file of files) await chooseFile(page, button(page, "Add a file"), file);
}

export async function expectOutput(page, text) {
  await button(page, "Run").click();
  await expect(card(page, "Output")).toContainText(text, PYTHON_STARTS);
}

export async function saveScenarioFile(page) {
  if (!(await page.getByRole("dialog").isVisible())) await button(page, "Share").click();
  const file = await downloaded(page, page.getByRole("button", { name: /^Download, / }));
  await button(page, "Close").click();
  return file;
}

export const storedFiles = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    // Opening it would make it, without its store.
    if ((await indexedDB.databases()).length === 0) return 0;
    const database = await done(indexedDB.open("joinlab"));
    return done(database.transaction("files").objectStore("files").count()).finally(() => database.close());
  });

/** The first cell of each stored work. */
