// Keeps one build of the game for when there is no network. A page always comes from the server if it can, so a reload
// gives the newest release whatever is kept here. Calls, the socket and every other file are left to the browser.

/** What `scripts/service-worker.ts` knows of the build. */
export interface Build {
  id: string;
  /** The script that the page names. */
  script: string;
  assets: string[];
}

const PREFIX = "taheet-";
const PAGE = "/index.html";
// With the build before this one, a tab that is still open can load its remaining screens.
const BUILDS_KEPT = 2;
const PATIENCE_MS = 6000;
const NOT_PAGES = /\.|^\/(livez|readyz|socket)$/;

/** It fails if any file is missing, as during a rollout. The browser then keeps the last worker, and tries again. */
export async function keepBuild({ id, script, assets }: Build): Promise<void> {
  const answers = await Promise.all(
    [PAGE, ...assets].map(async (path) => {
      const answer = await fetch(path);
      if (!answer.ok) throw new Error(`${path} is missing`);
      // Reading each at once frees its connection for the next.
      return { path, answer, body: await answer.clone().blob() };
    }),
  );
  if (!(await answers[0]?.body.text())?.includes(script)) throw new Error("the page is of another build");
  const cache = await caches.open(PREFIX + id);
  await Promise.all(answers.map(({ path, answer }) => cache.put(path, answer)));
}

export async function dropOldBuilds({ id }: Build): Promise<void> {
  const others = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + id);
  await Promise.all(others.slice(0, 1 - BUILDS_KEPT).map((name) => caches.delete(name)));
}

/** Storage that is broken or was cleared must not keep the game from loading. */
const kept = (path: string, cacheName?: string) =>
  caches.match(path, { cacheName, ignoreVary: true }).catch(() => undefined);

async function page(request: Request, { id }: Build): Promise<Response> {
  const fresh = fetch(request);
  const late = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  // Someone who reloads wants the server's page, however slow it is.
  const waited = request.cache === "default" ? Promise.race([fresh, late]) : fresh;
  const answer = await waited.catch(() => undefined);
  return answer && answer.status < 500 ? answer : ((await kept(PAGE, PREFIX + id)) ?? fresh);
}

/** Undefined for a request that is none of the worker's business. */
export function answer(request: Request, build: Build): Promise<Response> | undefined {
  const { origin, pathname } = new URL(request.url);
  if (request.method !== "GET" || origin !== location.origin) return undefined;
  // Their names hold a hash of their content, so a copy is never out of date.
  if (pathname.startsWith("/assets/")) return kept(pathname).then((copy) => copy ?? fetch(request));
  return request.mode === "navigate" && !NOT_PAGES.test(pathname) ? page(request, build) : undefined;
}
