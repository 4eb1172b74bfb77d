import { Table2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Loading } from "../../src/api/hooks";
import { whole } from "../../src/language/format";
import { locale } from "../../src/language/language";
import { Loaded } from "../../src/parts/Loaded";
import { useSize } from "../../src/parts/measure";
import { charts } from "../words/service";
import { Panel } from "./Panel";
import { type Column, CsvButton, Table } from "./Table";

interface Day {
  startsAtMs: bigint;
}

/** A day's value is undefined where it is not known. */
type Series<Row> = [title: () => string, value: (day: Row) => number | bigint | undefined];

interface Drawing<Row> {
  title: string;
  series: Series<Row>[];
  /** Stacked bars in place of lines. */
  bars?: boolean;
  format?(value: number): string;
}

const EDGE = { left: 44, right: 10, top: 10, bottom: 24 };
const STEPS = 4;
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

const dayName = ({ startsAtMs }: Day) =>
  new Date(Number(startsAtMs)).toLocaleDateString(locale.value, { day: "numeric", month: "short", timeZone: "UTC" });

/** The least round step of which `STEPS` reach `highest`. */
function stepFor(highest: number): number {
  const unit = 10 ** Math.floor(Math.log10(Math.max(1, highest / STEPS)));
  return (
    unit * ([1, 2, 2.5, 5].find((times) => Number.isInteger(times * unit) && times * unit * STEPS >= highest) ?? 10)
  );
}

function Plot<Row extends Day>({ title, series, bars, format = whole, days }: Drawing<Row> & { days: Row[] }) {
  const [ref, { width, height }] = useSize();
  const [pointed, point] = useState<number>();
  const values = series.map(([, value]) =>
    days.map(value).map((each) => (each === undefined ? undefined : Number(each))),
  );
  const below = (row: number, day: number) =>
    bars ? values.slice(0, row).reduce((sum, each) => sum + (each[day] ?? 0), 0) : 0;
  const step = stepFor(
    Math.max(0, ...values.flatMap((each, row) => each.map((value, day) => (value ?? 0) + below(row, day)))),
  );
  const band = (width - EDGE.left - EDGE.right) / days.length;
  const x = (day: number) => EDGE.left + band * (day + 0.5);
  const y = (value: number) => height - EDGE.bottom - (value / (step * STEPS)) * (height - EDGE.top - EDGE.bottom);
  const latest = days.findLastIndex((_, day) => values.some((each) => each[day] !== undefined));
  const at = Math.min(pointed ?? (latest < 0 ? days.length : latest), days.length - 1);
  const labelEvery = Math.ceil(80 / band);
  const follow = ({ offsetX }: PointerEvent) => point(Math.max(0, Math.floor((offsetX - EDGE.left) / band)));
  const line = (each: (number | undefined)[]) =>
    each
      .map((value, day) =>
        value === undefined ? "" : `${each[day - 1] === undefined ? "M" : "L"}${x(day)},${y(value)}h0`,
      )
      .join("");
  return (
    <>
      <ul class="legend">
        <li class="muted">{days[at] && dayName(days[at])}</li>
        {series.map(([name], row) => (
          <li class={`series-${row}`}>
            <i />
            {name()} <b>{values[row]?.[at] === undefined ? "–" : format(values[row][at])}</b>
          </li>
        ))}
      </ul>
      <div
        ref={ref}
        class="plot"
        onPointerMove={follow}
        onPointerDown={follow}
        onPointerLeave={({ pointerType }) => pointerType === "mouse" && point(undefined)}
      >
        {band > 0 && (
          <svg width={width} height={height} role="img" aria-label={title}>
            <rect class="pointed" x={x(at) - band / 2} y={EDGE.top} width={band} height={y(0) - EDGE.top} />
            {Array.from({ length: STEPS + 1 }, (_, level) => (
              <g>
                <line x1={EDGE.left} x2={width - EDGE.right} y1={y(level * step)} y2={y(level * step)} />
                <text x={EDGE.left - 8} y={y(level * step) + 4} text-anchor="end">
                  {compact.format(level * step)}
                </text>
              </g>
            ))}
            {days.map(
              (day, index) =>
                (days.length - 1 - index) % labelEvery === 0 && (
                  <text class="day" x={Math.min(x(index), width - 28)} y={height - 5} text-anchor="middle">
                    {dayName(day)}
                  </text>
                ),
            )}
            {values.map((each, row) => (
              <g class={`series-${row}`}>
                {!bars && <path d={line(each)} />}
                {!bars && each[at] !== undefined && <circle cx={x(at)} cy={y(each[at])} r={4} />}
                {bars &&
                  each.map((value, day) =>
                    value ? (
                      <rect
                        x={x(day) - band * 0.36}
                        y={y(value + below(row, day))}
                        width={band * 0.72}
                        height={y(0) - y(value)}
                      />
                    ) : null,
                  )}
              </g>
            ))}
          </svg>
        )}
      </div>
    </>
  );
}

interface Props<Row> extends Drawing<Row> {
  name: string;
  from: Loading<{ days: Row[] }>;
  children?: ComponentChildren;
}

/** Daily figures as a drawing, or as a table for those who want or need one. */
export function Chart<Row extends Day>({ name, from, children, ...drawing }: Props<Row>) {
  const [tabled, setTabled] = useState(false);
  const { title, series } = drawing;
  const columns: Column<Row>[] = [
    { title: charts.day, value: (day) => new Date(Number(day.startsAtMs)), cell: dayName },
    ...series.map(([title, value]) => ({
      title,
      value,
      cell: (day: Row) => (value(day) === undefined ? "–" : (drawing.format ?? whole)(Number(value(day)))),
    })),
  ];
  const days = from.data?.days;
  const acts = days && (
    <>
      <button
        type="button"
        class="button small quiet"
        aria-label={charts.asTable()}
        title={charts.asTable()}
        aria-pressed={tabled}
        onClick={() => setTabled(!tabled)}
      >
        <Table2 />
      </button>
      <CsvButton name={name} columns={columns} rows={async () => days} />
    </>
  );
  return (
    <Panel title={title} acts={acts}>
      <Loaded from={from}>
        {({ days }) =>
          tabled ? (
            <Table label={title} columns={columns} rows={days.toReversed()} />
          ) : (
            <Plot days={days} {...drawing} />
          )
        }
      </Loaded>
      {children}
    </Panel>
  );
}
