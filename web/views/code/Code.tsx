import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Lines } from "../../engine/answers.ts";
import { classes } from "../../ui/format.ts";
import { Scroller } from "../../ui/Scroller.tsx";
import { highlightLine, type Language, type Token } from "./highlight.ts";

interface CodeProps {
  label: string;
  code: string;
  language: Language;
  /** The variables that take the left and the right colour. */
  names: [left: string, right: string];
  /** The lines to mark and keep in view. */
  marked?: Lines;
  dimmed?: boolean;
  /** The statements that are folded away. */
  folded?: Lines[];
  /** Stands above the lines. */
  children?: ComponentChildren;
}

export const hasLine = ([first, last]: Lines, line: number): boolean => first <= line && line <= last;

export function Code({ label, code, language, names, marked, dimmed, folded, children }: CodeProps): VNode {
  const scroller = useRef<HTMLDivElement>(null);
  const [first = 0, last = -1] = marked ?? [];

  // Most lines are the same from one key to the next. Their nodes are kept, and so are not compared again.
  const cache = useMemo(() => ({ lines: new Map<string, { node: VNode; open: boolean }>() }), [language, ...names]);
  const lines = useMemo(() => {
    const before = cache.lines;
    cache.lines = new Map();
    let open = false;
    const texts = code.trimEnd().split("\n");
    return texts.flatMap((text, index) => {
      const fold = folded?.find((lines) => hasLine(lines, index + 1));
      if (fold) return fold[0] === index + 1 ? <span hidden>{`${texts.slice(index, fold[1]).join("\n")}\n`}</span> : [];
      const marked = hasLine([first, last], index + 1);
      const key = `${Number(open)}${Number(marked)}${text}`;
      let line = before.get(key);
      if (!line) {
        const highlighted = highlightLine(text, language, open);
        line = { node: drawLine(highlighted.tokens, names, marked), open: highlighted.open };
      }
      cache.lines.set(key, line);
      open = line.open;
      return line.node;
    });
  }, [cache, code, first, last, folded]);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (!view || first === 0) return;
    const follow = (): void => {
      const shown = [...view.querySelectorAll<HTMLElement>(".marked")];
      const [head, tail] = [shown[0], shown.at(-1)];
      if (!head || !tail) return;
      const bottom = tail.offsetTop + tail.offsetHeight;
      const margin = 2 * tail.offsetHeight;
      if (head.offsetTop >= view.scrollTop && bottom + margin <= view.scrollTop + view.clientHeight) return;
      view.scrollTop = head.offsetTop - margin;
    };
    // It reports once at the start too, after layout, so reading the positions forces none.
    const observer = new ResizeObserver(follow);
    observer.observe(view);
    return () => observer.disconnect();
  }, [first, last, folded === undefined]);

  return (
    <Scroller label={label} class={classes("code", dimmed && "dimmed")} elementRef={scroller}>
      {children} <pre>{lines}</pre>
    </Scroller>
  );
}

/** The colour of a table's variable, and of one made from it, such as `orders_salted`. */
function sideLook(name: string, names: CodeProps["names"]): string | undefined {
  const exact = names.indexOf(name);
  const index = exact >= 0 ? exact : names.findIndex((table) => name.startsWith(`${table}_`));
  return ["table side-left", "table side-right"][index];
}

function drawLine(tokens: Token[], names: CodeProps["names"], marked: boolean): VNode {
  const parts = tokens.map(({ text, kind }, index) => {
    const look = kind === "name" ? sideLook(text, names) : kind;
    return look ? (
      <span key={index} class={look}>
        {text}
      </span>
    ) : (
      // A long chain wraps between its calls.
      [text, /[.(]$/.test(text) && <wbr key={index} />]
    );
  });
  return <span class={classes("code-line", marked && "marked")}>{[...parts, "\n"]}</span>;
}
