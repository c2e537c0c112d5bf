import type { Ref, VNode } from "preact";
import { useImperativeHandle, useLayoutEffect, useRef, useState } from "preact/hooks";
import { classes, formatCount } from "../ui/format.ts";
import { useWords } from "../ui/words.ts";
import type { GridEditor } from "./CellEditor.tsx";
import { drawnColumns, type GridColumn, pinKeys } from "./columns.tsx";
import type { TableId } from "./cursor.ts";
import { type Cursor, GUTTER, nextCursor } from "./cursor.ts";
import { HeaderCell, type Sorting } from "./HeaderCell.tsx";
import { Filler, type GridRow, Row } from "./Row.tsx";
import { pageAt, useRowWindow } from "./useRowWindow.ts";

export interface GridHandle {
  moveTo(cursor: Cursor): void;
}

interface GridProps {
  label: string;
  /** Names it for the lines that trace a row. */
  table?: TableId;
  columns: GridColumn[];
  rowCount: number;
  /** Undefined while the row is being fetched. */
  rowAt(position: number): GridRow | undefined;
  /** Heads a last column, for the rows' remarks. */
  remarks?: string;
  /** When it changes, the rows are others, and the view goes back to the first. */
  arrangement?: string;
  /** Told the offset of the page of rows that the view needs. */
  onPage(offset: number): void;
  onPoint?(id: number | undefined): void;
  lit?: number[];
  reveal?: number;
  invalid?: Cursor;
  editor?: GridEditor;
  sorting?: Sorting;
  handle?: Ref<GridHandle>;
}

const REMARK_WIDTH = 104;
const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** Draws only the rows in view, of any number. The cursor's cell is its one stop for the Tab key. */
export function Grid(props: GridProps): VNode {
  const t = useWords();
  const { columns, rowCount, rowAt, remarks, onPage, onPoint, editor } = props;
  const drawnRows = rowCount + (editor ? 1 : 0);
  const view = useRowWindow(drawnRows);
  const [cursor, setCursor] = useState<Cursor>({ row: 0, column: 0 });
  const [pointedAt, setPointedAt] = useState<number>();
  const wantsFocus = useRef(false);

  const cursorRow = clamp(cursor.row, 0, drawnRows - 1);
  // A stop outside the view would make the browser scroll to it, which in a long table undraws it.
  const stopRow = cursorRow >= view.first && cursorRow < view.end ? cursorRow : (view.first + view.end - 1) >> 1;
  const stopColumn = clamp(cursor.column, editor && stopRow < rowCount ? GUTTER : 0, columns.length - 1);
  const page = pageAt(view.first);
  const pointedId = pointedAt === undefined ? undefined : rowAt(pointedAt)?.id;

  function moveTo(next: Cursor): void {
    wantsFocus.current = true;
    setCursor(next);
  }

  useImperativeHandle(props.handle ?? null, () => ({ moveTo }), []);
  useLayoutEffect(() => onPage(page), [page]);
  const arranged = useRef(props.arrangement);
  useLayoutEffect(() => {
    if (arranged.current !== props.arrangement) view.reveal(0);
    arranged.current = props.arrangement;
  }, [props.arrangement]);
  useLayoutEffect(() => onPoint?.(pointedId), [pointedId]);
  useLayoutEffect(() => {
    if (props.reveal !== undefined) view.reveal(props.reveal);
  }, [props.reveal]);
  useLayoutEffect(() => {
    if (!wantsFocus.current) return;
    if (stopRow !== Math.min(cursor.row, drawnRows - 1)) return view.reveal(cursor.row);
    wantsFocus.current = false;
    view.reveal(stopRow);
    const target = view.scroller.current?.querySelector<HTMLElement>("[data-cursor]");
    target?.focus({ preventScroll: true });
    target?.scrollIntoView({ block: "nearest", inline: "nearest" });
  });

  function onKeyDown(event: KeyboardEvent): void {
    const bounds = { rows: drawnRows, columns: columns.length, page: view.rowsInView };
    const next = nextCursor(event, { row: stopRow, column: stopColumn }, bounds);
    if (!next) return;
    event.preventDefault();
    if (next.row < 0) headings()[next.column]?.focus();
    else moveTo({ row: Math.min(next.row, drawnRows - 1), column: clamp(next.column, GUTTER, columns.length - 1) });
  }

  function headings(): HTMLElement[] {
    return [
      ...(view.scroller.current?.querySelectorAll<HTMLElement>(editor ? "th input.column-name" : "th .sort") ?? []),
    ];
  }

  function moveAmongHeadings(event: KeyboardEvent): void {
    const column = editor ? -1 : headings().indexOf(event.target as HTMLElement);
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: 0 }[event.key];
    if (column < 0 || step === undefined) return;
    event.preventDefault();
    if (step === 0) moveTo({ row: view.first, column });
    else headings()[column + step]?.focus();
  }

  function cellOf(event: Event): Cursor | undefined {
    const cell = (event.target as Element).closest("td");
    const row = cell?.parentElement?.dataset.position;
    return cell && row
      ? { row: Number(row), column: Number(cell.dataset.column ?? (cell.cellIndex === 0 ? 0 : columns.length - 1)) }
      : undefined;
  }

  const point = (event: Event): void => setPointedAt(cellOf(event)?.row);

  function onClick(event: MouseEvent): void {
    const at = cellOf(event);
    if (at && !(event.target as Element).closest("textarea, button")) moveTo(at);
  }

  const positions = Array.from({ length: Math.max(0, view.end - view.first) }, (_, index) => view.first + index);
  const rows = positions.map((position) => (position < rowCount ? rowAt(position) : undefined));
  const gutterWidth = Math.max(36, 20 + 7 * formatCount(Math.max(rowCount, ...rows.map((row) => row?.id ?? 0))).length);
  const width = columns.reduce((sum, column) => sum + column.width, gutterWidth + (remarks ? REMARK_WIDTH : 0));
  const { pins, width: pinned } = pinKeys(columns, view.width - gutterWidth);
  const drawn = drawnColumns(columns, view.across, [stopColumn, ...pins.keys()]);

  return (
    <div
      ref={view.scroller}
      class={classes("grid", editor && "editable")}
      data-table={props.table}
      style={{ "--gutter": `${gutterWidth}px`, "--pinned": `${pinned}px` }}
      tabIndex={drawnRows === 0 ? 0 : undefined}
      onScroll={view.measure}
    >
      {/* biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: ARIA's grid pattern is built on a table. */}
      <table role="grid" aria-label={props.label} aria-rowcount={drawnRows + 1} style={{ minWidth: `${width}px` }}>
        <thead onKeyDown={moveAmongHeadings}>
          <tr aria-rowindex={1}>
            <th scope="col" class="gutter">
              <span class="visually-hidden">{t("grid.row")}</span>
            </th>
            {columns.map((column, index) => (
              <HeaderCell
                key={index}
                column={column}
                index={index}
                pin={pins.get(index)}
                sorting={props.sorting}
                isTabStop={Boolean(editor)}
              />
            ))}
            {remarks ? (
              <th scope="col" class="remark">
                {remarks}
              </th>
            ) : (
              <Filler />
            )}
          </tr>
        </thead>
        <tbody
          style={{ "--above": `${view.above}px`, "--below": `${view.below}px` }}
          onKeyDown={onKeyDown}
          onClick={onClick}
          onPointerMove={point}
          onPointerLeave={(event) => setPointedAt(event.currentTarget.matches(":focus-within") ? stopRow : undefined)}
          onFocusIn={(event) => {
            if (!wantsFocus.current) setCursor({ row: stopRow, column: stopColumn });
            point(event);
          }}
          onFocusOut={() => setPointedAt(undefined)}
        >
          {positions.map((position, index) => {
            const row = rows[index];
            return (
              <Row
                key={position}
                position={position}
                row={row}
                fresh={position === rowCount}
                columns={columns}
                drawn={drawn}
                pins={pins}
                remarked={Boolean(remarks)}
                lit={row !== undefined && props.lit?.includes(row.id) === true}
                cursor={position === stopRow ? stopColumn : undefined}
                invalid={position === props.invalid?.row ? props.invalid.column : undefined}
                editor={editor}
              />
            );
          })}
        </tbody>
      </table>
    </div>
  );
}
