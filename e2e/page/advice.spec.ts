import { dropFile } from "../io/helpers.ts";
import { expect, test, toNumber } from "./playground.ts";

const lines = (header, count, line) => [header, ...Array.from({ length: count }, (_, n) => line(n))].join("\n");
const account = (n) => String(10_000 + ((n * 7919) % 80_000)).padStart(8, "0");
const spellings = [(key) => `C-${key}`, (key) => `${key} `, () => "N/A", () => "99"];
const EVENTS = lines("id,ref,status", 100, (n) => `${n + 1},${(spellings[n % 10] ?? String)(account(n % 30))},open`);
const MASTER = lines("id,status,account", 30, (n) => `${n + 1},open,${account(n)}`);

test("two exports are joined on their real key, and one fix recovers what can be", async ({ lab, page }) => {
  await lab.open();
  await lab.pick("left");
  await dropFile(lab.card("left"), "events.csv", EVENTS);
  await expect(lab.card("left")).toContainText("100 rows");
  await dropFile(lab.card("right"), "master.csv", MASTER);
  const guess = lab.controls.getByRole("status");
  await expect(guess).toContainText("This looks like the key");
  await expect(guess).toBeInViewport();
  await expect(lab.controls.getByLabel("ref = account")).toBeChecked();
  await expect(lab.ledger).toContainText("60 matched + 40 left only");
  await expect(lab.row("left", 0)).toHaveClass(/alone/);
  await expect(lab.row("left", 4)).toHaveClass(/kept/);

  await lab.button("Why unmatched").click();
  const causes = page.getByRole("region", { name: "Rows of the left table with no partner" }).getByRole("button");
  await expect(causes).toHaveText([/^10 the prefix “C-”/, /^10 spaces/, /^10 a placeholder/, /^10 a key that/]);
  await causes.first().click();
  const selected = page.getByRole("grid", { name: "Unmatched rows of the left table" });
  await expect(selected).toHaveAttribute("aria-rowcount", "11");

  const fix = lab.button("Clean the keys for comparing");
  await expect(fix).toHaveAccessibleDescription("100 rows → 100; 20 find a partner, no other changed");
  await fix.click();
  await expect(lab.ledger).toContainText("80 matched + 20 left only");
  await lab.button("Undo").click();
  await expect(lab.ledger).toContainText("60 matched");

  await guess.getByRole("button", { name: "id", exact: true }).click();
  await expect(lab.code).toContainText('on="id"');
  await page.reload();
  await lab.button(/^Find the key/).click();
  await expect(page.getByRole("button", { name: /^id In use/ })).toContainText("only counts the rows");
  await page.getByLabel("Key column of the left table").selectOption("ref");
  await page.getByLabel("Key column of the right table").selectOption("account");
  await lab.button("Add key").click();
  await expect(lab.code).toContainText('F.col("df1.ref") == F.col("df2.account")');
});

test("a choice that costs rows is folded away, and says what it costs", async ({ lab, page }) => {
  await lab.open("fan-out");
  const choice = lab.button("Keep any one row of players per key (removes 3 rows)");
  await page.getByText("Choices that are not proven harmless").waitFor();
  await expect(choice).toBeHidden();
  await page.getByText("Choices that are not proven harmless").click();
  await expect(choice).toHaveAccessibleDescription("7 rows → 4; 3 rows that may be correct are lost or changed");
});

test("Partitions and Compare agree on the skew, and Use takes over no setting", async ({ lab, page }) => {
  await lab.open("hot-key");
  await lab.tab("Partitions");
  const caption = await page.getByText(/the largest .* the median/).innerText();
  await lab.tab("Compare");
  const [plain] = await lab.scores("Largest over median");
  expect(toNumber(plain)).toBe(toNumber(caption.split("largest ")[1]));

  await lab.open("right-join");
  await lab.tab("Compare");
  await lab.button("Use the broadcast join").click();
  await expect(lab.code).toContainText("F.broadcast(df1)");
  await expect(lab.code).not.toContainText(/autoBroadcast|adaptive/);
});

test("rows that are ordered as the lesson says are paired rightly, and shared names can be filled", async ({
  lab,
  page,
}) => {
  await lab.open("real-key");
  await lab.button("Options").click();
  for (const side of ["left", "right"])
    await page
      .getByRole("group", { name: `Order the ${side} table by` })
      .getByLabel("n", { exact: true })
      .check();
  await page.getByLabel("Rename right columns").uncheck();
  await expect.poll(() => lab.rows("result")).toContain("1|Mon|1|18");
  await lab.button(/^Fill the NULLs/).click();
  await expect(lab.code).toContainText('"temps.n": 0');
  await expect(lab.answer.getByRole("tabpanel")).toHaveAttribute("aria-busy", "false");
  await expect(lab.answer).not.toContainText("Last good result");
  await lab.tab("Compare");
  const wrong = "0 of 4, and 4 wrongly";
  await expect.poll(() => lab.scores("Rows paired rightly")).toEqual(["4 of 4", wrong, wrong, "4 of 4"]);
  await lab.tab("Pairing");
  await expect(page.getByRole("table", { name: "Indexed rows of the left table" })).not.toContainText("mispaired");
});
