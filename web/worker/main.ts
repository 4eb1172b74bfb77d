// The service worker.

import { open, show } from "./notifications";
import { answer, type Build, dropOldBuilds, keepBuild } from "./offline";

declare const self: ServiceWorkerGlobalScope;
declare const BUILD: Build;

const build = BUILD;

async function takeOver(): Promise<void> {
  await dropOldBuilds(build);
  await self.clients.claim();
  for (const page of await self.clients.matchAll()) page.postMessage({ script: build.script });
}

// It does not wait for the last tab to close, which on a phone may be never.
self.addEventListener("install", (event) => event.waitUntil(keepBuild(build).then(() => self.skipWaiting())));
self.addEventListener("activate", (event) => event.waitUntil(takeOver()));
self.addEventListener("fetch", (event) => {
  const answering = answer(event.request, build);
  if (answering) event.respondWith(answering);
});
self.addEventListener("push", (event) => event.waitUntil(show(event.data)));
self.addEventListener("notificationclick", (event) => event.waitUntil(open(event.notification)));
