import { Download } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { usePages, useReloadOn } from "../../src/api/hooks";
import { whole } from "../../src/language/format";
import { locale } from "../../src/language/language";
import { download } from "../../src/parts/download";
import { Empty, Loaded } from "../../src/parts/Loaded";
import { notify, useAction } from "../../src/parts/notices";
import { common } from "../../src/words/common";
import { learnNames } from "../api/names";
import { refreshes } from "../api/refresh";
import { lists } from "../words/frame";
import { csv, type Value } from "./csv";
import { Panel } from "./Panel";

export interface Column<Row> {
  title(): string;
  /** What the CSV holds, and the page too unless there is a `cell`. Left out for a column of buttons. */
  value?(row: Row): Value;
  /** Null keeps the column off the page. */
  cell?: ((row: Row) => ComponentChildren) | null;
  /** A player whose name `value` needs. */
  playerId?(row: Row): string;
}

const PAGE = 25;
const EXPORT_PAGE = 100;
const MOST_EXPORTED = 10_000;

export const dateOf = (atMs: bigint) => (atMs ? new Date(Number(atMs)) : undefined);

export function Shown({ value }: { value: Value }) {
  if (value === undefined || value === "") return <span class="muted">–</span>;
  if (typeof value === "string") return <bdi class="words">{value}</bdi>;
  if (!(value instanceof Date)) return <span class="figure">{whole(value)}</span>;
  const text = value.toLocaleString(locale.value, {
    day: "numeric",
    month: "short",
    year: "numeric",
    hour: "2-digit",
    minute: "2-digit",
    hourCycle: "h23",
  });
  return (
    <time dateTime={value.toISOString()} title={value.toISOString()}>
      {text}
    </time>
  );
}

export function Table<Row>({ label, columns, rows }: { label: string; columns: Column<Row>[]; rows: readonly Row[] }) {
  const shown = columns.filter(({ cell }) => cell !== null);
  return (
    <table class="records" aria-label={label}>
      <thead>
        <tr>
          {shown.map(({ title, value }) => (
            <th scope="col">
              <span class={value ? "" : "unseen"}>{title()}</span>
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {shown.map(({ title, value, cell }) => (
              <td data-title={value && title()}>
                <div class={value ? "" : "acts"}>{cell ? cell(row) : <Shown value={value?.(row)} />}</div>
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function CsvButton<Row>({
  name,
  columns,
  rows,
}: {
  name: string;
  columns: Column<Row>[];
  rows(): Promise<readonly Row[]>;
}) {
  const [busy, run] = useAction();
  const save = async () => {
    const all = await rows();
    const kept = columns.filter(({ value }) => value);
    await learnNames(kept.flatMap(({ playerId }) => (playerId ? all.map(playerId) : [])));
    const text = csv([kept.map(({ title }) => title()), ...all.map((row) => kept.map(({ value }) => value?.(row)))]);
    download(`taheet-${name}-${new Date().toISOString().slice(0, 10)}.csv`, text, "text/csv");
  };
  return (
    <button type="button" class="button small quiet" aria-busy={busy} onClick={() => run(save)}>
      <Download />
      CSV
    </button>
  );
}

export interface PageRequest {
  pageToken: string;
  pageSize: number;
}

interface Props<Row, Answer> {
  /** In the CSV file's name. */
  name: string;
  title: string;
  /** The list starts again when one of these changes. */
  filter?: unknown[];
  load(page: PageRequest): Promise<Answer>;
  rows(answer: Answer): Row[];
  columns: Column<Row>[];
  empty: string;
  /** Buttons beside the title. */
  acts?: (rows: Row[]) => ComponentChildren;
  /** Notes and filters, above the rows. */
  children?: ComponentChildren;
}

/** A panel with a list that pages, and that exports all its pages. */
export function Listing<Row, Answer extends object>({
  name,
  title,
  filter = [],
  load,
  rows,
  columns,
  empty,
  acts,
  children,
}: Props<Row, Answer>) {
  const page = async (pageToken: string, pageSize = PAGE): Promise<[Row[], string]> => {
    const answer = await load({ pageToken, pageSize });
    return [rows(answer), "nextPageToken" in answer ? String(answer.nextPageToken) : ""];
  };
  const pages = usePages(page, [name, ...filter].join("\n"), name);
  useReloadOn(refreshes.value, pages);
  const [busy, run] = useAction();
  const everything = async () => {
    const all: Row[] = [];
    let next = "";
    do {
      const [some, token] = await page(next, EXPORT_PAGE);
      all.push(...some);
      next = token;
    } while (next && all.length < MOST_EXPORTED);
    if (next) notify(lists.cutShort({ n: all.length }));
    return all;
  };
  const { data, more } = pages;
  const buttons = (
    <>
      {acts?.(data ?? [])}
      {data?.length ? <CsvButton name={name} columns={columns} rows={everything} /> : null}
    </>
  );
  return (
    <Panel title={title} acts={buttons}>
      {children}
      <Loaded from={pages}>
        {(found) =>
          found.length ? <Table label={title} columns={columns} rows={found} /> : !more && <Empty text={empty} />
        }
      </Loaded>
      {more && (
        <button type="button" class="button small more" aria-busy={busy} onClick={() => run(more)}>
          {common.more()}
        </button>
      )}
    </Panel>
  );
}
