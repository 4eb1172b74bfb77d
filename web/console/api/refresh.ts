// One change shows in many places: a grant in the wallet, the ledger and the log. So all that is in sight reads again.

import { signal } from "@preact/signals";
import { type Loading, useLoad, useReloadOn } from "../../src/api/hooks";

export const refreshes = signal(0);

export function refresh(): void {
  refreshes.value++;
}

export function useFresh<Data>(load: () => Promise<Data>, key?: unknown): Loading<Data> {
  const loading = useLoad(load, key);
  useReloadOn(refreshes.value, loading);
  return loading;
}
