import { expect, test } from "@playwright/test";
import { button, card, downloaded, dropFiles, editor, expectRows, grid, PYTHON_STARTS } from "../io/helpers.ts";

const cell = (cell_type, source) => ({ cell_type, source: source.split(/(?<=\n)/), outputs: [{ text: "secret" }] });

const NOTEBOOK = JSON.stringify({
  metadata: {},
  cells: [
    cell("markdown", "# Sales\nby city"),
    cell(
      "code",
      `dbutils.widgets.text("least", "0")
orders = spark.read.parquet("s3://lake/orders/")
shops = spark.table("main.crm.shops")
rates = spark.table("rates")
sales = orders.join(shops, "shop", "left")
sales = sales.where("city <> 'Bern'")
sales = sales.join(rates, "city").where("total > " + dbutils.widgets.get("least"))
print("before")
display(sales)
sales.write.saveAsTable("sales")
sales.toPandas()`,
    ),
  ],
});

const ORDERS = "id,shop,total\n1,a,10\n2,b,20\n3,x,30\n4,a,1\n";
const step = (page, name) => page.getByRole("list", { name: "Steps" }).getByRole("button", { name });
const counts = (page) => page.locator(".line-rows");

test("a notebook is given its samples, runs, is followed, and is mended", async ({ page }) => {
  test.slow();
  await page.goto("./");
  await dropFiles(page.getByRole("banner"), { "job.ipynb": NOTEBOOK });
  await expect(button(page, "rates: add a sample")).toBeVisible(PYTHON_STARTS);
  await expect(card(page, "Script")).toContainText("1 line will be refused");

  await dropFiles(editor(page), { "Orders.csv": ORDERS, "other.csv": "city,rate\nOslo,2\nRome,3\n" });
  await expect(editor(page)).not.toContainText(/secret|id,shop/);
  await button(page, "rates: add a sample").click();
  await button(page, "Use other.csv").click();
  await button(page, "main.crm.shops: add a sample").click();
  await page.getByRole("button", { name: "Paste rows" }).click();
  await page.getByLabel("Text of the table").fill("shop\tcity\na\tOslo\nb\tRome\nb\tRome\n");
  await button(page, "Import").click();
  await page.getByLabel("Parameter least").fill("5");
  await expect(button(page, "s3://lake/orders/: Orders.csv")).toBeVisible(PYTHON_STARTS);

  await button(page, "Run").dblclick();
  await expect(card(page, "Output").getByRole("alert")).toContainText("toPandas", PYTHON_STARTS);
  await expect(counts(page)).toHaveText(["4", "3", "2", "5", "4", "3"]);
  await page.getByLabel("Follow a total").selectOption("total of orders");
  await expect(step(page, "left join shops")).toContainText("81 +20");
  await button(page, "Follow a row").click();
  await page.keyboard.type("id = 3");
  await expectRows(page, "Rows of the step").toEqual(["3|x|30"]);
  await grid(page, "Rows of the step").getByText("x").click();
  await expect(card(page, "The followed row")).toContainText("dropped: city != 'Bern' is NULL, with city = NULL");
  await button(page, "Back to the findings").click();
  await step(page, "left join shops").click();
  await button(page, "Why unmatched").click();
  await page.getByRole("button", { name: /^1 a key that the other table lacks/ }).click();
  await expectRows(page, "Rows of the step").toEqual(["3|x|30"]);

  await step(page, "filter city").click();
  await expect(page.locator(".diff").first()).toContainText("sales = sales.where(\"city <> 'Bern'\")");
  await page.getByRole("button", { name: "Apply" }).first().dblclick();
  await expect(counts(page)).toHaveText(["4", "3", "2", "5", "3"], PYTHON_STARTS);
  await button(page, "Undo the fix").click();
  await expect(counts(page)).toHaveText(["4", "3", "2", "5", "4", "3"], PYTHON_STARTS);

  await page.getByRole("tab", { name: "Output" }).click();
  await expect(page.locator(".printout")).toContainText(/before.*Line 15.*3 rows.*wrote .*sales/s);
  await page.getByRole("button", { name: /^Export .*sales/ }).click();
  expect(String((await downloaded(page, button(page, "Download CSV"))).bytes)).toContain("Oslo,a,1,10,2");

  await editor(page).press("ControlOrMeta+Home");
  await page.keyboard.press("Enter");
  await page.getByRole("radio", { name: "Tables" }).click();
  await page.getByRole("radio", { name: "Code" }).click();
  await page.getByRole("tab", { name: "Steps" }).click();
  await expect(step(page, "Line 12 left join shops")).toBeVisible();
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await button(page, "Remove other.csv").click();
  await expect(card(page, "Output")).toContainText("From before its tables or parameters changed");
});

test("SQL opens from the form, follows the typing without Python, and waits in a link", async ({ page, browser }) => {
  const fetched = [];
  page.on("request", (request) => fetched.push(request.url()));
  await page.goto("./");
  await page.getByRole("tab", { name: "Spark SQL" }).click();
  await button(page, "Edit this code").click();
  const output = card(page, "Output");
  await expect(output).toContainText("Spurs");

  const sql = (page) => page.getByRole("textbox", { name: "SQL script" });
  await sql(page).fill(
    "SELECT count(*) * :times AS n FROM df1\nLEFT JOIN wanted w ON w.name = df1.team\nWHERE w.id > 0",
  );
  await page.getByLabel("Parameter times").fill("100");
  await button(page, "wanted: add a sample").click();
  await page.getByRole("button", { name: "Type a small table" }).click();
  await grid(page, "Rows of wanted").locator("td.cell").first().click();
  await page.keyboard.type("x");
  await expect(page.getByRole("dialog")).toContainText("CAST_INVALID_INPUT");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("1");
  await page.keyboard.press("Tab");
  await page.keyboard.type("mavs ");
  await button(page, "Done").click();
  await expect(output).toContainText("|  0|");
  await page.locator(".line-count").nth(1).click();
  await page.getByRole("button", { name: "Apply" }).first().click();
  await expect(sql(page)).toContainText(/ON .*lower/i);
  await expect(output).toContainText("|100|");

  await sql(page).press("ControlOrMeta+End");
  await page.keyboard.type(" AND (");
  await expect(output).toContainText(/\|100\|.*PARSE_SYNTAX_ERROR/s);
  await page.keyboard.type("true)");
  await expect(output.getByRole("status")).toHaveText("Finished");
  expect(fetched.filter((url) => url.includes("/script/"))).toEqual([]);

  await button(page, "Share").click();
  const listed = page.getByRole("list", { name: "What goes out" });
  await expect(listed).toContainText(/df1: [1-9].*df2: 0 rows.*wanted, 1 row.*times: 100/s);
  const link = page.getByRole("textbox", { name: "Link" });
  await expect(link).toHaveValue(/#scenario=/);
  const reader = await browser.newPage();
  await reader.goto(await link.inputValue());
  await expect(button(reader, "wanted: wanted")).toBeVisible();
  await expect(card(reader, "Output")).toContainText("This script has not run");
  await sql(reader).press("Space");
  await expect(card(reader, "Output")).toContainText("|100|");
  await reader.close();
});
