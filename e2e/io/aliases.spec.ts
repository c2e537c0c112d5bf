import { expect, test } from "@playwright/test";
import { fileNamedIn } from "../../web/engine/aliases.ts";

test("code names a file by its whole name, or by that of its cleaned copy", () => {
  const sales = { name: "sales.csv", stem: "sales" };
  const pasted = { stem: "table-1a2b" };
  for (const [code, alias, named] of [
    ['read.csv("sales.csv")', sales, "original"],
    ["read.csv('s3://bucket/sales.csv')", sales, "original"],
    ['read.csv(f"{folder}sales.cleaned.csv")', sales, "cleaned"],
    ['read.csv(["sales.csv", "sales.cleaned.csv"])', sales, "cleaned"],
    ['read.csv("old_sales.csv")', sales, undefined],
    ['read.csv("old_sales.cleaned.csv")', sales, undefined],
    ['read.csv("a-1-.cleaned.csv")', { name: "_a[1].csv", stem: "_a[1]" }, "cleaned"],
    ['read.json("table-1a2b.json")', pasted, "original"],
    ['read.csv("table-1a2b")', pasted, "original"],
    ['read.csv("table-1a2b-2.csv")', pasted, undefined],
  ]) {
    expect(fileNamedIn(code, alias), code).toBe(named);
  }
});
