import type { VNode } from "preact";

interface BarsProps {
  /** Stacked, the first at the bottom. Each has a value for every bar. */
  series: { values: number[]; class?: string }[];
  /** The height of the chart. By default it is that of the tallest bar. */
  top?: number;
  label: string;
  class?: string;
}

/** Past this, one bar stands for several and shows the tallest, which would otherwise be too thin to see. */
const MOST_BARS = 400;

export function Bars({ series, top, label, class: look = "bars" }: BarsProps): VNode {
  const totals = (series[0]?.values ?? []).map((_, bar) =>
    series.reduce((sum, { values }) => sum + (values[bar] ?? 0), 0),
  );
  const shown: number[] = [];
  for (const [bar, total] of totals.entries()) {
    const place = Math.floor(bar / Math.ceil(totals.length / MOST_BARS));
    if (total > (totals[shown[place] ?? -1] ?? -1)) shown[place] = bar;
  }
  const scale = 100 / (top ?? Math.max(1, ...shown.map((bar) => totals[bar] ?? 0)));
  const floors = shown.map(() => 100);
  const draw = (values: number[]): string =>
    shown
      .map((bar, place) => {
        const [value = 0, floor = 0] = [values[bar], floors[place]];
        const height = value > 0 ? Math.max(1, scale * value) : 0;
        floors[place] = floor - height;
        return `M${place} ${floor}h.8v${-height}h-.8z`;
      })
      .join("");
  return (
    <svg
      class={look}
      viewBox={`0 0 ${Math.max(shown.length, 8)} 100`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      {series.map(({ values, class: colour }, index) => (
        <path key={index} class={colour} d={draw(values)} />
      ))}
    </svg>
  );
}
