/** What the engine tells about a join by position. Row numbers count from 0, after the table's steps. */
import type { Cell, Field, Window } from "./answers.ts";
import type { PositionMethod } from "./scenario.ts";

export interface IndexedRow {
  cells: Cell[];
  partition: number;
  /** Its place within the partition. */
  offset: number;
  /** The value that it joins on. */
  index: string;
  /** The row of the other table with the same index. */
  partner: number | null;
  /**
   * `paired`: with the row that has the same place in its table before any step, in the order of `orderBy` if there is
   * one. `padded`: kept, with no partner. `lost`: dropped.
   */
  fate: "paired" | "mispaired" | "padded" | "lost";
  /** Why, for every fate but `paired`. */
  cause?: string;
}

export interface IndexedTable {
  schema: Field[];
  rowCount: number;
  /** The rows in each partition. */
  partitions: number[];
  /** The rows of the requested window, in partition order. */
  rows: IndexedRow[];
}

export interface MethodScore {
  /** `key` is a join on a row number that both tables already hold. */
  method: PositionMethod | "key";
  pairedRightly: number;
  mispaired: number;
  /** The most that could be: the places that both tables have. */
  pairable: number;
  rowsShuffled: number;
  largestTask: number;
  passes: number;
  needsRdd: boolean;
  recommended: boolean;
  verdict: string;
}

export interface Pairing {
  left: IndexedTable;
  right: IndexedTable;
  /** False when Spark may pair the rows otherwise, after a shuffle or among ties. */
  determined: boolean;
  /** Empty if the query has `rowsOnly`. */
  methods: MethodScore[];
}

export interface PairingQuery extends Window {
  /** Spares running the join by each method. */
  rowsOnly?: boolean;
}
