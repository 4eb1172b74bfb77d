// Shows what the server pushes, and opens the game where it leads. The server has already worded it.

declare const self: ServiceWorkerGlobalScope;

interface Push {
  title?: string;
  body?: string;
  lang?: string;
  dir?: NotificationDirection;
  url?: string;
  tag?: string;
  at_ms?: number;
}

function read(data: PushMessageData | null): Push {
  try {
    return data?.json() ?? {};
  } catch {
    return {};
  }
}

/** Every push is shown, even one that cannot be read: browsers end a subscription whose pushes show nothing. */
export function show(data: PushMessageData | null): Promise<void> {
  const { title = "TAHEET", body, lang, dir, url, tag, at_ms: timestamp } = read(data);
  // Each turn takes the place of the last, and must sound again.
  const options = { body, lang, dir, tag, timestamp, renotify: Boolean(tag), data: url };
  return self.registration.showNotification(title, { ...options, icon: "/icon-192.png", badge: "/badge.png" });
}

export async function open(notification: Notification): Promise<void> {
  notification.close();
  const { origin, pathname } = new URL(notification.data ?? "/inbox", location.origin);
  const path = origin === location.origin ? pathname : "/inbox";
  // The one that was looked at last comes first.
  const pages = await self.clients.matchAll({ type: "window" });
  const page = pages.find(({ url }) => new URL(url).pathname === path) ?? pages[0];
  if (!page) return void (await self.clients.openWindow(path));
  page.postMessage({ open: path });
  await page.focus();
}
