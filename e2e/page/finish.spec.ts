import { createRequire } from "node:module";
import { gzipSync } from "node:zlib";
import { expect, OPENING_RESULT, test } from "./playground.ts";
import { STATES } from "./states.ts";

const axePath = createRequire(import.meta.url).resolve("axe-core/axe.min.js");

for (const [colorScheme, width] of [
  ["light", 1440],
  ["dark", 375],
] as const) {
  test(`no view has an accessibility violation or overflows in either language, ${colorScheme} at ${width} px`, async ({
    lab,
    page,
  }) => {
    test.slow();
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 900 });
    await lab.open();
    await page.addScriptTag({ path: axePath });
    for (const [name, lesson, reach, ready] of STATES) {
      await lab.open(lesson);
      await reach(lab);
      await expect(page.locator(ready).first(), name).toBeAttached();
      for (const language of ["en", "ar"]) {
        await expect(page.locator("[aria-busy=true]"), name).toHaveCount(0);
        await expect(page.locator(".overdue, .veil"), `${name} in ${language}`).toHaveCount(0);
        const violations = await page.evaluate(async () => {
          const { violations } = await axe.run({ resultTypes: ["violations"] });
          return violations.flatMap(({ id, nodes }) =>
            nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`),
          );
        });
        expect.soft(violations, `${name} in ${language}`).toEqual([]);
        expect
          .soft(await page.evaluate(() => document.documentElement.scrollWidth), `${name} in ${language}`)
          .toBe(width);
        await lab.switchLanguage();
      }
      await page.keyboard.press("Escape");
    }
  });
}

test("the first result costs at most 2.8 MB gzipped, all from the page's own folder", async ({
  lab,
  page,
  baseURL,
}) => {
  const asked = new Set<string>();
  page.context().on("request", (request) => asked.add(request.url()));
  await lab.open();
  await lab.expectResult(...OPENING_RESULT);

  const urls = [...asked].filter((url) => !url.startsWith("blob:"));
  expect(urls.filter((url) => !url.startsWith(baseURL))).toEqual([]);
  expect(urls).toContainEqual(expect.stringMatching(/joinlab\.wasm$/));
  let bytes = 0;
  for (const url of urls) bytes += gzipSync(await (await page.request.get(url)).body()).length;
  expect(bytes).toBeLessThanOrEqual(2_800_000);
});

test("every view but the editor works under a strict Content-Security-Policy", async ({ lab, page, baseURL }) => {
  const policy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self' blob:";
  await page.route(baseURL, async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, headers: { ...response.headers(), "content-security-policy": policy } });
  });
  await page.addInitScript(() => {
    window.refused = [];
    addEventListener("securitypolicyviolation", (event) => window.refused.push(event.violatedDirective));
  });
  // Outside a shadow root, the editor's library adds a style element.
  for (const [name, lesson, reach, ready] of STATES.filter(([name]) => name !== "job")) {
    await lab.open(lesson);
    await reach(lab);
    await expect(page.locator(ready).first(), name).toBeAttached();
    await page.keyboard.press("Escape");
  }
  expect(await page.evaluate(() => window.refused)).toEqual([]);
});

test("Tab passes through the whole page, and the result is announced", async ({ lab, page }) => {
  await lab.open();
  await expect(page.getByRole("status").filter({ hasText: "Result" })).toHaveText("Result: 5 rows");
  const visited = new Set<string>();
  for (let presses = 0; presses < 100 && !visited.has("Code"); presses++) {
    await page.keyboard.press("Tab");
    visited.add(await page.evaluate(() => document.activeElement?.closest("section")?.ariaLabel ?? "Header"));
  }
  expect([...visited]).toEqual(["Header", "Lesson", "Left table", "Join", "Right table", "Answer", "Code"]);

  await page.getByRole("radio", { name: /^right 5 rows/ }).press("ArrowRight");
  await expect(page.getByRole("status").filter({ hasText: "Result" })).toHaveText("Result: 7 rows");
  await page.getByRole("tab", { name: "Result" }).press("ArrowRight");
  await expect(page.getByRole("tabpanel", { name: "Plan" })).toBeVisible();
});

test("a button that goes when it is pressed hands the focus on", async ({ lab, page }) => {
  await lab.open();
  await lab.type("left", 1, 0, "Spurs ");
  await lab.answer.locator(".finding button").first().press("Enter");
  await expect(page.getByRole("tab", { name: /^Result/ })).toBeFocused();
  await lab.controls.locator(".summaries button").first().press("Enter");
  await expect(page.getByRole("tab", { name: /^Steps/ })).toBeFocused();
  await lab.button("Close the lesson").press("Enter");
  await expect(page.getByLabel("Name of the left table")).toBeFocused();
  await lab.button("Edit this code").press("Enter");
  await expect(lab.button("Back to the form")).toBeFocused();
  await page.keyboard.press("Enter");
  await expect(page.getByLabel("Name of the left table")).toBeFocused();
});

test("in a right-to-left page the left table stays left, and Arabic cells keep their places", async ({ lab, page }) => {
  await lab.open();
  await page.evaluate(() => document.documentElement.setAttribute("dir", "rtl"));
  await lab.type("left", 0, 0, "الأهلي");
  await lab.type("right", 0, 0, "الأهلي");
  await expect.poll(() => lab.rows("result")).toContain("الأهلي|11|4");
  await expect(lab.cell("left", 0, 0).locator("bdi")).toHaveCSS("direction", "rtl");
  expect((await lab.card("left").boundingBox()).x).toBeLessThan((await lab.card("right").boundingBox()).x);

  await lab.button(/^Setup/).click();
  const line = lab.code.locator(".code-line", { hasText: '("الأهلي", 11)' });
  expect((await line.locator(".string").boundingBox()).x).toBeLessThan((await line.locator(".number").boundingBox()).x);
});

test("the theme follows the system until one is chosen, which is remembered", async ({ lab, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await lab.open();
  await expect(lab.answer).toHaveCSS("color-scheme", "dark");
  await lab.button("Switch to the light theme").click();
  await page.reload();
  await expect(lab.answer).toHaveCSS("background-color", "rgb(255, 255, 255)");
});

test("rows fly to their tasks only if motion is welcome", async ({ lab, page }) => {
  await page.addInitScript(() => {
    const animate = Element.prototype.animate;
    window.flights = 0;
    Element.prototype.animate = function (...options) {
      window.flights++;
      return animate.apply(this, options);
    };
  });
  await page.emulateMedia({ reducedMotion: "reduce" });
  await lab.open();
  await lab.tab("Partitions");
  await expect(page.locator(".flow-links path").first()).toBeAttached();
  expect(await page.evaluate(() => window.flights)).toBe(0);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await lab.button("Replay").click();
  expect(await page.evaluate(() => window.flights)).toBe(10);
});

test("the tables are drawn and take edits while the engine is on its way", async ({ lab, page }) => {
  const held = [];
  await page.route("**/joinlab.wasm", (route) => held.push(route));
  await page.goto("./", { waitUntil: "commit" });
  await lab.type("left", 1, 0, "Spurs");
  await expect(lab.grid("result")).toHaveCount(0);
  await held[0].continue();
  await expect.poll(() => lab.rows("result")).toContain("Spurs|25|12");
});

test("if the engine cannot be fetched, the page says so and the tables still work", async ({ lab, page }) => {
  await page.route("**/joinlab.wasm", (route) => route.fulfill({ status: 404 }));
  await page.goto("./");
  await expect(lab.answer.locator(".notice")).toContainText("engine");
  await lab.type("left", 0, 0, "Bulls");
  expect(await lab.rows("left")).toContain("Bulls|11");
});

test("an open menu follows its button when the window is resized", async ({ lab, page }) => {
  await lab.open();
  const button = lab.button("More for the right table");
  await button.click();
  await page.setViewportSize({ width: 1100, height: 900 });
  const rightEdge = (locator) => locator.boundingBox().then(({ x, width }) => Math.round(x + width));
  await expect.poll(async () => (await rightEdge(page.locator(":popover-open"))) - (await rightEdge(button))).toBe(0);
});

test("in Arabic, a menu in a left-to-right row leaves room on the side of its arrow", async ({ lab, page }) => {
  await lab.open();
  await page.getByRole("tab", { name: "Hints and salt" }).click();
  await lab.button("العربية").click();
  const hint = page.locator(".tuning-panel select").first();
  await expect(hint).toHaveCSS("padding-left", "22px");
  await expect(hint).toHaveCSS("background-position-x", /^8px/);
});
