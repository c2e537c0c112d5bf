import { dropFile } from "../io/helpers.ts";
import { expect, OPENING_RESULT, test } from "./playground.ts";

test("a result row lights its sources with lines between them, and a source its results", async ({ lab, page }) => {
  await lab.open();
  await (await lab.resultRow("Nets")).hover();
  await expect(lab.grid("left").locator(".lit")).toContainText("Nets");
  await expect(lab.grid("right").locator(".lit")).toContainText("Nets");
  await expect(page.locator(".trace-lines path")).toHaveCount(2);

  await (await lab.resultRow("Heat")).hover();
  await expect(page.locator(".trace-lines path")).toHaveCount(1);
  await expect(lab.grid("left").locator(".lit")).toHaveCount(0);

  await lab.open("fan-out");
  await lab.cell("left", 1, 0).click();
  await page.keyboard.press("ArrowDown");
  await expect(lab.grid("result").locator(".lit")).toHaveText([/Netsguard/, /Netsguard/]);
  await expect(lab.grid("right").locator(".lit")).toHaveCount(2);
  await expect(lab.card("left")).toContainText("Row 3: matched 2 rows");
});

test("a padded NULL looks different from a NULL in the data", async ({ lab, page }) => {
  await lab.open();
  await lab.cell("left", 0, 1).click();
  await page.keyboard.press("Delete");
  await expect.poll(() => lab.rows("result")).toContain("Mavs|NULL|4");
  await expect((await lab.resultRow("Mavs")).locator(".padded")).toHaveCount(0);
  await expect((await lab.resultRow("Spurs")).locator(".padded")).toHaveCount(1);
});

test("every input row has its fate beside it", async ({ lab }) => {
  await lab.open();
  await expect(lab.row("left", 0)).toContainText("matched 1 row");
  await expect(lab.row("left", 1)).toContainText("dropped: no right row has team = 'Hawks'");
  await expect(lab.row("right", 3)).toContainText("kept");
  await lab.addStep("after", "where", "assists > 5");
  await expect(lab.row("left", 0)).toContainText("removed");
});

test("the ledger adds up, and a figure filters the rows, dropped ones too", async ({ lab, page }) => {
  await lab.open();
  await expect(lab.ledger).toHaveText("3 matched + 2 right only = 5 rows 1:1 Dropped: 2 left only");
  await lab.button("2 right only").click();
  await lab.expectResult("Spurs|NULL|12", "Heat|NULL|7");
  await lab.button("2 left only").click();
  await expect.poll(() => lab.rows(page.getByRole("grid", { name: "Dropped rows" }))).toEqual(["Hawks|25", "Kings|15"]);
  await lab.button("2 left only").click();
  await lab.expectResult(...OPENING_RESULT);
});

test("a selected figure that an import brings to 0 gives way to all the rows", async ({ lab }) => {
  await lab.open();
  await lab.button("2 right only").click();
  await lab.expectResult("Spurs|NULL|12", "Heat|NULL|7");
  await dropFile(lab.card("right"), "assists.csv", "team,assists\nMavs,4\nNets,7");
  await expect(lab.ledger).toHaveText("2 matched = 2 rows 1:1 Dropped: 3 left only");
  await lab.expectResult("Mavs|11|4", "Nets|32|7");
});

test("each join type shows its row count at a glance", async ({ lab }) => {
  await lab.open("fan-out");
  const counts = {
    inner: 6,
    left: 6,
    right: 7,
    full: 7,
    cross: 16,
    left_semi: 4,
    left_anti: 0,
    right_semi: 3,
    right_anti: 1,
  };
  for (const [how, rows] of Object.entries(counts)) await expect(lab.joinType(how)).toContainText(` ${rows} row`);
});

test("a healthy join has no findings, and a finding's fix changes the rows and the code", async ({ lab, page }) => {
  await lab.open();
  await expect(lab.ledger).toBeVisible();
  await expect(page.getByRole("group", { name: "Findings" })).toHaveCount(0);

  await lab.type("left", 0, 0, "Mavs ");
  const finding = page.locator('[data-finding="near-miss"]');
  await finding.getByText("Sample rows").click();
  await expect(finding.getByRole("table")).toContainText("Mavs");
  await finding.getByRole("button").click();
  await expect(lab.code).toContainText("trim");
  await expect(lab.ledger).toContainText("3 matched");
  await expect(finding).toHaveCount(0);
});

test("the audit adds assertions and shows them passing or failing", async ({ lab, page }) => {
  await lab.open();
  await page.getByLabel("Audit").check();
  await expect(lab.code).toContainText("assert");
  const checks = page.getByRole("list", { name: "Audit" }).getByRole("listitem");
  await expect(checks).toHaveText([/^Passes/, /^Passes/, /^Passes/, /^Passes/]);
  await lab.type("left", 1, 0, "Mavs");
  await expect(checks.filter({ hasText: "Fails" })).toHaveCount(1);
});

test("the same join shows as Spark SQL", async ({ lab, page }) => {
  await lab.open();
  await lab.tab("Spark SQL");
  await expect(page.getByRole("group", { name: "Spark SQL code" })).toContainText(/RIGHT (OUTER )?JOIN/);
  await lab.pick("left_anti");
  await expect(page.getByRole("group", { name: "Spark SQL code" })).toContainText("ANTI JOIN");
});

test("the last of a million rows has its fate, and its result row is brought into view", async ({ lab, page }) => {
  await lab.open();
  await lab.menu("left", "A million skewed rows");
  await lab.expectRowCount(1_000_000);
  await lab.cell("left", 0, 0).click();
  await page.keyboard.press("ControlOrMeta+End");
  await expect(lab.row("left", 999_999)).toContainText("matched 1 row");
  await expect(lab.grid("result").locator(".lit .cell").nth(1)).toHaveText("999999");
});

test("a finding takes the place of the note that says the same, and of no other", async ({ lab, page }) => {
  const notices = page.getByRole("group", { name: "Findings" }).locator(".notice");
  await lab.open("salting-done-wrong");
  await page.getByLabel("Hot keys to salt").fill("(1, 2)");
  await expect(notices).toHaveText([/The textbook salt invents rows/, /Every key is salted/]);

  await lab.open("zip-with-index");
  await lab.tab("Result");
  await lab.addStep("left", "distinct");
  await expect(notices).toHaveText([/A shuffle comes before the numbering/]);
});

test("a table wider than its card still shows which rows are dropped", async ({ lab }) => {
  await lab.open();
  await lab.cell("left", 0, 0).click();
  await lab.paste(
    `team,a,b,c\n${["Mavs", "Hawks"].map((team) => team + ",some long text in a cell".repeat(3)).join("\n")}`,
  );
  await expect(lab.cell("left", 1, 3)).not.toBeInViewport({ ratio: 1 });
  await expect(lab.row("left", 1)).toContainText("dropped");
  await expect(lab.row("left", 1).locator(".remark .icon")).toBeInViewport({ ratio: 1 });
});
