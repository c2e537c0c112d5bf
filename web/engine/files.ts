/** Tables in and out of files. */
import type { Rows } from "./answers.ts";
import type { LedgerKind } from "./insights.ts";
import type { ReaderOptions, Reading } from "./reading.ts";

export interface ReadOptions extends ReaderOptions {
  filename?: string;
  /** What the code calls the file. Default: `filename`, with a number if another loaded table has that name. */
  alias?: Alias;
  /** Set when the data is several files, one after the other, that make one table. */
  parts?: Part[];
}

export interface Alias {
  /** Of the file itself. Absent for text that came with no name. */
  name?: string;
  /** Of a file that the playground writes, such as `STEM.cleaned.csv`. */
  stem: string;
}

/** One of the files of a table. */
export interface Part {
  /** Within the table's folder, such as `year=2024/part-00000.csv`. */
  path: string;
  bytes: number;
}

export interface LoadedTable extends Rows, TableOrigin {
  ref: string;
}

export interface TableOrigin {
  reading: Reading;
  /** The file that the PySpark reads. If Spark cannot read the original as we did, it is the `cleanedFile`. */
  file: { name: string; cleaned: boolean };
}

/** The cell of a table at which a block is pasted. Row -1 holds the names of the columns. */
export interface PasteTarget {
  row: number;
  column: number;
  /** The width of the table. */
  columns: number;
}

/** `cells` is tab-separated text for a spreadsheet, and `show` is what `show()` prints without truncation. */
export type ExportFormat = "csv" | "xlsx" | "parquet" | "arrow" | "markdown" | "show" | "cells";

export interface ExportOptions {
  format: ExportFormat;
  /** Only the rows behind this figure of the ledger. Those that the join drops come as rows of their table. */
  only?: LedgerKind;
}

export interface ExportedFile extends Blob {
  rowCount: number;
  /** The cells of `csv` or `cells` that got an apostrophe, since a spreadsheet would have run them. */
  guardedCells: number;
}
