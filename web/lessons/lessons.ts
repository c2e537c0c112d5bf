import type { Scenario } from "../engine/scenario.ts";
import type { Controls, View } from "../lab/lab.ts";
import adaptiveSkew from "./adaptive-skew.json";
import antiNullKeys from "./anti-null-keys.json";
import asOf from "./as-of.json";
import audit from "./audit.json";
import blockList from "./block-list.json";
import broadcastSide from "./broadcast-side.json";
import caseOfNames from "./case-of-names.json";
import charPadding from "./char-padding.json";
import collation from "./collation.json";
import columnPruning from "./column-pruning.json";
import compositeKeys from "./composite-keys.json";
import dateAgainstTimestamp from "./date-against-timestamp.json";
import dayAndZone from "./day-and-zone.json";
import deletedRows from "./deleted-rows.json";
import differentKeyNames from "./different-key-names.json";
import fanOut from "./fan-out.json";
import filterAfterJoin from "./filter-after-join.json";
import hotKey from "./hot-key.json";
import ignoredHint from "./ignored-hint.json";
import leadingZeros from "./leading-zeros.json";
import monotonicId from "./monotonic-id.json";
import notIn from "./not-in.json";
import nullHotKey from "./null-hot-key.json";
import nullsAfterwards from "./nulls-afterwards.json";
import rangeCondition from "./range-condition.json";
import realKey from "./real-key.json";
import rightJoin from "./right-join.json";
import rightMirrorsLeft from "./right-mirrors-left.json";
import rowNumber from "./row-number.json";
import salting from "./salting.json";
import saltingDoneWrong from "./salting-done-wrong.json";
import semiAndAnti from "./semi-and-anti.json";
import semiIgnoresDuplicates from "./semi-ignores-duplicates.json";
import sizeThreshold from "./size-threshold.json";
import spacesAndCase from "./spaces-and-case.json";
import strategies from "./strategies.json";
import stringAgainstNumber from "./string-against-number.json";
import twoKeyColumns from "./two-key-columns.json";
import udfInCondition from "./udf-in-condition.json";
import unequalLengths from "./unequal-lengths.json";
import withColumnFails from "./with-column-fails.json";
import zipWithIndex from "./zip-with-index.json";
import zonedAndUnzoned from "./zoned-and-unzoned.json";

export interface Lesson {
  /** Its file's name, by which links and embeds find it. */
  name: string;
  title: string;
  theme: string;
  /** In `text` and `try`, backticks mark code. */
  text: string;
  try: string;
  /** What to open, if not the result and the join's controls. */
  view?: View;
  controls?: Controls;
  scenario: Scenario;
  /** Python for what the form cannot say. */
  script?: string;
}

const files = {
  "right-join": rightJoin,
  "right-mirrors-left": rightMirrorsLeft,
  "two-key-columns": twoKeyColumns,
  "different-key-names": differentKeyNames,
  "composite-keys": compositeKeys,
  "range-condition": rangeCondition,
  "fan-out": fanOut,
  "nulls-afterwards": nullsAfterwards,
  "filter-after-join": filterAfterJoin,
  audit: audit,
  "semi-and-anti": semiAndAnti,
  "semi-ignores-duplicates": semiIgnoresDuplicates,
  "anti-null-keys": antiNullKeys,
  "not-in": notIn,
  "deleted-rows": deletedRows,
  "block-list": blockList,
  "string-against-number": stringAgainstNumber,
  "spaces-and-case": spacesAndCase,
  "leading-zeros": leadingZeros,
  "date-against-timestamp": dateAgainstTimestamp,
  "day-and-zone": dayAndZone,
  "zoned-and-unzoned": zonedAndUnzoned,
  "char-padding": charPadding,
  collation: collation,
  "udf-in-condition": udfInCondition,
  "as-of": asOf,
  "case-of-names": caseOfNames,
  strategies: strategies,
  "broadcast-side": broadcastSide,
  "ignored-hint": ignoredHint,
  "size-threshold": sizeThreshold,
  "column-pruning": columnPruning,
  "hot-key": hotKey,
  "null-hot-key": nullHotKey,
  salting: salting,
  "salting-done-wrong": saltingDoneWrong,
  "adaptive-skew": adaptiveSkew,
  "with-column-fails": withColumnFails,
  "row-number": rowNumber,
  "monotonic-id": monotonicId,
  "zip-with-index": zipWithIndex,
  "unequal-lengths": unequalLengths,
  "real-key": realKey,
};

/** In the order of teaching. */
export const lessons = Object.entries(files).map(([name, file]) => ({ name, ...file }) as Lesson);

export const findLesson = (name: string | null): Lesson | undefined => lessons.find((lesson) => lesson.name === name);

export const openingScenario = rightJoin.scenario as Scenario;
