import type { ComponentChildren } from "preact";
import type { Loading, Pages } from "../api/hooks";
import { Emblem } from "../cards/CardFace";
import { common } from "../words/common";
import { explain } from "../words/reasons";
import { useAction } from "./notices";

export function Spinner() {
  return (
    <div class="spinner" role="status" aria-label={common.loading()}>
      <Emblem />
    </div>
  );
}

export function Empty({ text, children }: { text: string; children?: ComponentChildren }) {
  return (
    <div class="empty">
      <Emblem />
      <p role="status">{text}</p>
      {children}
    </div>
  );
}

export function Loaded<Data>({
  from,
  children,
}: {
  from: Loading<Data>;
  children(data: NonNullable<Data>): ComponentChildren;
}) {
  if (from.data !== undefined && from.data !== null) return <>{children(from.data)}</>;
  if (from.error === undefined) return <Spinner />;
  return (
    <Empty text={explain(from.error)}>
      <button type="button" class="button" onClick={from.reload}>
        {common.retry()}
      </button>
    </Empty>
  );
}

interface ListProps<Item> {
  from: Pages<Item>;
  empty: string;
  /** What to do about an empty list. */
  onward?: [to: string, text: string];
  /** For a list whose rows move, so that each keeps its focus and its dialog. */
  keyOf?(item: Item): string;
  children(item: Item): ComponentChildren;
}

export function PagedList<Item>({ from, empty, onward, keyOf, children }: ListProps<Item>) {
  const [busy, run] = useAction();
  const { more } = from;
  if (from.data?.length === 0) {
    return (
      <Empty text={empty}>
        {onward && (
          <a class="button" href={onward[0]}>
            {onward[1]}
          </a>
        )}
      </Empty>
    );
  }
  return (
    <Loaded from={from}>
      {(items) => (
        <>
          <ul class="list">
            {items.map((item) => (
              <li key={keyOf?.(item)}>{children(item)}</li>
            ))}
          </ul>
          {more && (
            <button type="button" class="button" aria-busy={busy} onClick={() => run(more)}>
              {common.more()}
            </button>
          )}
        </>
      )}
    </Loaded>
  );
}
