/// <reference lib="webworker" />

import type { PushMessage } from "../../protocol/device.ts";
import { arrange, tagOf } from "./notification-group.ts";

declare const self: ServiceWorkerGlobalScope;
/** The build puts this ahead of the code. `files` is the whole app but the libraries that draw code, diagrams and maths. */
declare const RELEASE: { id: string; files: string[] };

const CACHE = `reins-${RELEASE.id}`;
/** A tab that is still open on an earlier release finds its lazy chunks in that release's cache. */
const RELEASES_KEPT = 3;
const SLOW_NETWORK_MS = 2_000;

self.addEventListener("install", (event) => event.waitUntil(install()));
self.addEventListener("activate", (event) => event.waitUntil(activate()));
self.addEventListener("fetch", (event) => {
  const { request } = event;
  const { pathname, searchParams } = new URL(request.url);
  // An agent waits, so a notification does not wait for the network. The page looks for a new release by itself.
  const isNotified = searchParams.has("request") && request.cache === "default";
  if (request.mode === "navigate") event.respondWith((isNotified ? keptOrFresh : freshOrKept)(request, "/"));
  else if (pathname.startsWith("/assets/")) event.respondWith(hashedFile(request));
  else if (pathname !== "/" && RELEASE.files.includes(pathname)) event.respondWith(keptOrFresh(request));
});

/** Pushes that arrive together take turns, so that each finds the notification of the one before. */
let notifying = Promise.resolve();
self.addEventListener("push", (event) => {
  notifying = notifying.catch(() => {}).then(() => notify(event.data?.json()));
  event.waitUntil(notifying);
});
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(open(event.notification.data));
});

/** Every push shows something, or a browser ends the subscription. So an answered request is replaced, silently. */
async function notify(message: PushMessage): Promise<void> {
  const standing = await self.registration.getNotifications();
  const { show, close } = arrange(
    standing.map(({ data }) => data),
    message,
  );
  // Safari does not replace by tag. Elsewhere, a replacement would make no sound.
  for (const earlier of standing) if (close.includes(earlier.tag)) earlier.close();
  // Within a group, only what needs a person makes a sound.
  const silent = message.kind === "settled" || (show.kind === "group" && message.kind === "done");
  const options = { body: show.body, tag: tagOf(show), data: show, icon: "/icon-192.png", silent };
  await self.registration.showNotification(show.title, options);
}

async function open({ chat, request }: Partial<Pick<PushMessage, "chat" | "request">>): Promise<void> {
  const query = request ? `?request=${encodeURIComponent(request)}` : "";
  const path = chat ? `/chat/${encodeURIComponent(chat)}${query}` : "/";
  const [page] = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  // Told rather than loaded anew, so that its connections and uploads go on.
  page?.postMessage({ open: path });
  await (page ? page.focus() : self.clients.openWindow(path));
}

async function install(): Promise<void> {
  const cache = await caches.open(CACHE);
  await cache.addAll(RELEASE.files);
  // A server that was updated and not yet restarted sends its old policy, which would block this page's scripts for
  // as long as it is kept. The page carries all of its own policy but this.
  const page = (await cache.match("/", { ignoreVary: true })) as Response;
  const headers = new Headers(page.headers);
  headers.set("Content-Security-Policy", "frame-ancestors 'none'");
  await cache.put("/", new Response(await page.blob(), { headers }));
  await self.skipWaiting();
}

async function activate(): Promise<void> {
  const others = (await caches.keys()).filter((name) => name !== CACHE);
  await Promise.all(others.slice(0, 1 - RELEASES_KEPT).map((name) => caches.delete(name)));
  await self.clients.claim();
}

function kept(request: Request | string): Promise<Response | undefined> {
  return caches.match(request, { cacheName: CACHE, ignoreVary: true });
}

/**
 * The network comes first, so that a reload always gives the host's own release. A proxy answers 5xx for a dead host,
 * and a plain static server 404 for a chat's address.
 */
async function freshOrKept(request: Request, path: string): Promise<Response> {
  const fresh = fetch(request);
  const slow = new Promise<undefined>((resolve) => setTimeout(resolve, SLOW_NETWORK_MS));
  const response = await Promise.race([fresh.catch(() => undefined), slow]);
  return response && response.status < 500 && response.status !== 404 ? response : ((await kept(path)) ?? fresh);
}

async function keptOrFresh(request: Request, path?: string): Promise<Response> {
  return (await kept(path ?? request)) ?? fetch(request);
}

async function hashedFile(request: Request): Promise<Response> {
  const known = await caches.match(request, { ignoreVary: true });
  if (known) return known;
  const response = await fetch(request);
  const copy = response.clone();
  // A full disk must not cost the page its file.
  if (response.ok)
    caches
      .open(CACHE)
      .then((cache) => cache.put(request, copy))
      .catch(() => {});
  return response;
}
