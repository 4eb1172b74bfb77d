import { useEffect, useRef, useState } from "preact/hooks";
import { useKept } from "../router";
import { inSight } from "../sight";
import { type Following, follow } from "./follow";

export interface Loading<Data> {
  data?: Data;
  error?: unknown;
  reload(): void;
}

/** Loads when the screen opens and again when `key` changes. A reload keeps the old data in sight. */
export function useLoad<Data>(load: (signal: AbortSignal) => Promise<Data>, key: unknown = ""): Loading<Data> {
  const [state, setState] = useState<{ key?: unknown; data?: Data; error?: unknown }>({});
  const [round, setRound] = useState(0);
  useEffect(() => {
    const left = new AbortController();
    const show = (outcome: { data?: Data; error?: unknown }) => left.signal.aborted || setState({ key, ...outcome });
    load(left.signal).then(
      (data) => show({ data }),
      (error) => show({ error }),
    );
    return () => left.abort();
  }, [key, round]);
  const reload = () => {
    setState((old) => ({ ...old, error: undefined }));
    setRound((old) => old + 1);
  };
  return state.key === key ? { data: state.data, error: state.error, reload } : { reload };
}

/** Reloads when `value` changes, with the old data in sight meanwhile. */
export function useReloadOn(value: unknown, { reload }: Loading<unknown>): void {
  const before = useRef(value);
  useEffect(() => {
    if (before.current !== value) reload();
    before.current = value;
  }, [value]);
}

export interface Pages<Item> extends Loading<Item[]> {
  /** Set while there is another page. */
  more?: () => Promise<void>;
}

interface Shown<Item> {
  key: unknown;
  items: Item[];
  pages: number;
  next: string;
}

/** A list. After Back, and during a reload, it stays as long as it was. Two on one screen need names. */
export function usePages<Item>(
  load: (pageToken: string) => Promise<[items: Item[], nextPageToken: string]>,
  key: unknown = "",
  name = "",
): Pages<Item> {
  const [kept, keep] = useKept<Shown<Item> | undefined>(`pages ${name}`, undefined);
  const shown = kept?.key === key ? kept : undefined;
  const longer = async (list: Shown<Item>): Promise<Shown<Item>> => {
    const [page, next] = await load(list.next);
    return { key, items: [...list.items, ...page], pages: list.pages + 1, next };
  };
  const { error, reload } = useLoad(async (signal) => {
    let list = await longer({ key, items: [], pages: 0, next: "" });
    while (list.next && list.pages < (shown?.pages ?? 0)) list = await longer(list);
    if (!signal.aborted) keep(list);
  }, key);
  const more = async () => {
    const list = shown && (await longer(shown));
    keep((now) => (now?.key === key ? list : now));
  };
  // A list that could not be read again is not passed off as current.
  return { data: error ? undefined : shown?.items, error, reload, more: shown?.next ? more : undefined };
}

/** Follows a stream while `key` is set and the screen is in sight: a hidden tab leaves its connection to others. */
export function useStream<Message>(key: string | undefined, stream: Omit<Following<Message>, "connected">) {
  const [error, setError] = useState<unknown>();
  const latest = useRef(stream);
  latest.current = stream;
  useEffect(() => {
    setError(undefined);
    if (!key || !inSight.value) return;
    const left = new AbortController();
    const following: Following<Message> = {
      open: (signal) => latest.current.open(signal),
      receive: (message) => latest.current.receive(message),
      connected: () => undefined,
    };
    follow(following, left.signal).catch(setError);
    return () => left.abort();
  }, [key, inSight.value]);
  return { error };
}
