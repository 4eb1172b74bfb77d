/** Where `?next=` leads, if it is one of this site's own pages. */
export function nextPath(query = location.search, origin = location.origin): string | undefined {
  const next = new URLSearchParams(query).get("next");
  if (!next?.startsWith("/")) return undefined;
  try {
    const { origin: there, pathname, search } = new URL(next, origin);
    return there === origin && !pathname.startsWith("//") ? pathname + search : undefined;
  } catch {
    return undefined;
  }
}

/** The address of another account screen, which keeps the way back. */
export const onward = (to: string, next = nextPath()) => (next ? `${to}?next=${encodeURIComponent(next)}` : to);
