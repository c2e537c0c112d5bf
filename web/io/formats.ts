/** The files that a table can be downloaded as. */
import type { ExportedFile, ExportFormat } from "../engine/files.ts";
import { plural } from "../ui/format.ts";

export const FILE_FORMATS: [format: ExportFormat, name: string, note?: string][] = [
  ["xlsx", "xlsx", "For a spreadsheet. All text stays text"],
  ["csv", "CSV"],
  ["parquet", "Parquet"],
  ["arrow", "Arrow"],
];

export function describeGuard({ guardedCells }: ExportedFile): string {
  if (guardedCells === 0) return "";
  return `${plural(guardedCells, "cell")} got a leading apostrophe, so that no spreadsheet runs ${guardedCells === 1 ? "it" : "them"}. An xlsx export keeps all text as it is.`;
}
