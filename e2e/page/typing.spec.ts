/** What is typed, pasted or picked stays, and is never acted on in part. */
import { expect, OPENING_RESULT, test } from "./playground.ts";

test.beforeEach(({ lab }) => lab.open());

async function retype(field, text) {
  await field.click();
  await field.press("ControlOrMeta+a");
  await field.pressSequentially(text);
}

async function joinOnTwoKeys(lab) {
  await lab.cell("right", 0, 0).click();
  await lab.paste("team,points\nMavs,11\nMavs,12\n");
  await expect.poll(() => lab.rows("right")).toEqual(["Mavs|11", "Mavs|12"]);
  await lab.controls.getByRole("checkbox", { name: "points" }).check({ force: true });
  await lab.pick("inner");
  await lab.expectResult("Mavs|11");
}

test("a typed NULL is NULL, and the word can be typed too", async ({ lab, page }) => {
  await lab.pick("inner");
  await lab.type("left", 0, 0, "NULL");
  await lab.type("right", 0, 0, "NULL");
  await lab.expectResult("Nets|32|7", "Suns|22|8");
  await page.keyboard.press("Alt+Enter");
  await lab.type("left", 0, 0, '"NULL"');
  await lab.expectResult("NULL|11|4", "Nets|32|7", "Suns|22|8");
  await lab.type("left", 0, 0, "NULLABLE");
  await expect.poll(() => lab.rows("left")).toContain("NULLABLE|11");
});

test("1M generates a million rows, and a number that is refused generates none", async ({ lab, page }) => {
  await lab.menu("left", "Generate rows…");
  await retype(page.getByLabel("Rows", { exact: true }), "12 apples");
  await expect(page.getByRole("alert")).toHaveText("Type a whole number of at least 0.");
  await lab.button("Generate").click();
  await expect(page.getByRole("dialog")).toBeVisible();
  await retype(page.getByLabel("Rows", { exact: true }), "1M");
  await lab.button("Generate").click();
  await expect(lab.card("left")).toContainText("1,000,000 rows");
});

test("a size is planned whole, and outlasts a look at another view", async ({ lab, page }) => {
  const size = page.getByLabel("Production size of the left table");
  const assume = async () => {
    await lab.tab("Plan");
    await page.getByLabel("What if the tables were larger?").check();
  };
  await assume();
  await retype(size, "1 MB");
  await expect(lab.answer.locator(".plan-graph")).toContainText("BroadcastHashJoin");
  await retype(size, "1,500 MB");
  await expect(lab.answer.locator(".plan-graph")).toContainText("SortMergeJoin");
  await size.blur();
  await retype(size, "2 parsecs");
  await lab.tab("Result");
  await assume();
  await expect(size).toHaveValue("1,500 MB");
});

test("settings take numbers as people type them", async ({ lab, page }) => {
  await lab.tab("Settings");
  await retype(page.getByLabel("Broadcast threshold"), "1,500 MB");
  await retype(page.getByLabel("Shuffle partitions"), "1k");
  await expect(lab.code).toContainText(/autoBroadcastJoinThreshold", "1500MB"/);
  await expect(lab.code).toContainText(/shuffle.partitions", "1000"/);
});

test("a name that is refused leaves the old one, not its first letters", async ({ lab, page }) => {
  const name = (side) => page.getByLabel(`Name of the ${side} table`);
  await retype(name("right"), "order");
  await retype(name("left"), "order");
  await expect(page.getByRole("alert")).toHaveText("The other table has this name.");
  await name("left").blur();
  await expect(name("left")).toHaveValue("df1");
  await retype(name("left"), "orders");
  await expect(lab.code).toContainText("orders.join(order,");

  const column = lab.card("left").getByLabel("Name of column 2");
  await column.press("End");
  for (const _ of "points") await column.press("Backspace");
  await column.blur();
  await expect(column).toHaveValue("points");
});

test("two keys outlast a cross join, another tab and a new column", async ({ lab }) => {
  await joinOnTwoKeys(lab);
  await lab.pick("cross");
  await lab.tab("Steps");
  await lab.card("left").getByRole("button", { name: "Add column" }).click();
  await lab.pick("inner");
  await lab.expectResult("Mavs|11|NULL");
});

test("an import that renames one of two keys does not cut the join to the other", async ({ lab }) => {
  await joinOnTwoKeys(lab);
  await lab.cell("right", 0, 0).click();
  await lab.paste("team,score\nMavs,11\nMavs,12\n");
  await expect(lab.controls).toContainText("UNRESOLVED_USING_COLUMN_FOR_JOIN");
  await expect(lab.code).toContainText('on=["team", "points"]');
});

test("a join that has to move to another key says so", async ({ lab, page }) => {
  await lab.cell("right", 0, 0).click();
  await lab.paste("who,points\nAnn,11\n");
  await expect(page.locator(".toast")).toContainText("The join is now on points");
});

test("removing all rows keeps the table's steps", async ({ lab }) => {
  await lab.addStep("left", "where", "points > 20");
  await lab.menu("left", "Remove all rows");
  await expect.poll(() => lab.rows("left")).toEqual([]);
  await expect(lab.page.getByLabel("where condition")).toHaveValue("points > 20");
});

test("a half-filled step stays, and says that it is not applied", async ({ lab, page }) => {
  await lab.addStep("after", "withColumn", "twice");
  await lab.addStep("after", "fillna", "points = 0, assists");
  await expect(lab.controls.getByRole("status")).toHaveText([/Fill in the expression/, /Write it as column = value/]);
  await lab.expectResult(...OPENING_RESULT);

  await lab.tab("Join");
  await lab.tab("Steps");
  await expect(page.getByLabel("withColumn name")).toHaveValue("twice");
  await page.getByLabel("fillna column = value").press("End");
  await page.keyboard.type(" = 1");
  await page.getByLabel("withColumn expression").pressSequentially("points * 2");
  await lab.expectResult("Mavs|11|4|22", "Nets|32|7|64", "Suns|22|8|44", "Spurs|0|12|NULL", "Heat|0|7|NULL");
  await expect(lab.controls.getByRole("status")).toHaveCount(0);
});

test("Ctrl+Z in a field that the scenario has not taken undoes no other edit", async ({ lab, page }) => {
  await lab.type("left", 0, 0, "Heat");
  await lab.tab("Settings");
  await page.getByLabel("Another setting").pressSequentially("spark");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(page.getByLabel("Another setting")).not.toHaveValue("spark");
  expect(await lab.rows("left")).toContain("Heat|11");
});

test("keys pasted at the top of a column fill that column", async ({ lab }) => {
  await lab.cell("left", 0, 0).click();
  await lab.paste("A\nB\nC\nD\nE\n");
  await expect.poll(() => lab.rows("left")).toEqual(["A|11", "B|25", "C|32", "D|15", "E|22"]);
  await lab.card("left").getByLabel("Name of column 2").click();
  await lab.paste("points\n1\n2\n");
  await expect.poll(() => lab.rows("left")).toEqual(["A|1", "B|2", "C|32", "D|15", "E|22"]);
});

test("rows pasted into an emptied table keep its column names", async ({ lab }) => {
  await lab.menu("left", "Remove all rows");
  await lab.cell("left", 0, 0).click();
  await lab.paste("Heat\t1\nSuns\t2\n");
  await lab.expectResult("Mavs|NULL|4", "Nets|NULL|7", "Suns|2|8", "Spurs|NULL|12", "Heat|1|7");
  await expect(lab.card("left").getByLabel("Name of column 2")).toHaveValue("points");
  await lab.button("Replace the table instead").click();
  await expect(lab.card("left").getByLabel("Name of column 2")).toHaveValue("_c1");
});

test("a paste that replaced the table can become rows instead", async ({ lab }) => {
  await lab.cell("left", 0, 0).click();
  await lab.paste("Heat\tn/a\nSuns\t2\n");
  await lab.button("Paste as rows instead").click();
  await expect.poll(() => lab.rows("left")).toEqual(["Heat|n/a", "Suns|2", "Nets|32", "Kings|15", "Suns|22"]);
});

for (const [row, column, text, changed] of [
  [0, 0, "Smith, John\nDoe, Jane\n", ["Smith, John|11", "Doe, Jane|25"]],
  [0, 0, "Acme, Inc.\nBolt\nCogs", ["Acme, Inc.|11", "Bolt|25", "Cogs|32"]],
  [0, 0, "Bulls\t\nJazz\t3\n", ["Bulls|NULL", "Jazz|3"]],
  [0, 0, "Bulls\tNULL\nJazz\t3\n", ["Bulls|NULL", "Jazz|3"]],
  [1, 0, "Berlin, DE\nParis, FR\n", ["Berlin, DE|25", "Paris, FR|32"]],
  [1, 0, "Heat,1\nJazz,2\n", ["Heat|1", "Jazz|2"]],
]) {
  test(`${JSON.stringify(text)} pasted in row ${row + 1} changes only its own cells`, async ({ lab }) => {
    await expect.poll(() => lab.rows("left")).toHaveLength(5);
    const before = await lab.rows("left");
    await lab.cell("left", row, column).click();
    await lab.paste(text);
    await expect.poll(() => lab.rows("left")).toEqual(before.toSpliced(row, changed.length, ...changed));
    await expect(lab.card("left").getByLabel("Name of column 2")).toHaveValue("points");
  });
}

test("Alt+Enter in a filled cell keeps its text", async ({ lab, page }) => {
  await lab.cell("left", 0, 0).click();
  await page.keyboard.press("Alt+Enter");
  await page.keyboard.type("B");
  await expect(lab.code).toContainText(String.raw`"Mavs\nB"`);
});

test("a half-filled step follows its table through a swap", async ({ lab, page }) => {
  await lab.addStep("left", "withColumn", "twice");
  await lab.menu("left", "Swap left and right");
  await expect(page.getByLabel("Steps on the right table").getByLabel("withColumn name")).toHaveValue("twice");
});

test("a condition outlasts a cross join and a table's new name", async ({ lab, page }) => {
  await lab.controls.getByText("By condition").click();
  await page.getByLabel("Join condition").fill("df1.team = df2.team AND points > 30");
  await lab.pick("cross");
  await lab.card("left").getByLabel("Name of the left table").fill("games");
  await lab.pick("inner");
  await expect(page.getByLabel("Join condition")).toHaveValue("games.team = df2.team AND points > 30");
});

test("a key that is guessed after a cross join says so", async ({ lab, page }) => {
  await joinOnTwoKeys(lab);
  await lab.pick("cross");
  await lab.expectRowCount(10);
  await page.reload();
  await lab.expectRowCount(10);
  await lab.pick("inner");
  await expect(lab.controls.getByRole("status")).toContainText(/looks like the key|is a guess/);
});
