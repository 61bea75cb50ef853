import { fromBase64Url, toBase64Url } from "../../channel/base64url.ts";
import type { Client } from "../../client/client.ts";
import { createStore } from "../../client/store.ts";
import type { PushMessage, PushTarget } from "../../protocol/device.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { hosts, ownerOf } from "../connection/hosts.ts";
import type { Shown } from "./notification-group.ts";
import { isIosBrowserTab, PUSH_SLOT } from "./platform.ts";

const WORKER_WAIT_MS = 10_000;

/** This device's subscription, while notifications are on. */
export const pushTarget = createStore<PushTarget | null>(savedTarget());

/** This says why a host, by its key, has not taken the subscription. */
export const pushProblems = createStore<Record<string, string | undefined>>({});

/** This holds the endpoint that each live connection has been given. */
const given = new Map<Client, string>();

/** Says why notifications can't be turned on here. */
export function pushObstacle(): string | undefined {
  if (!isSecureContext) return "They need an https address, such as a relay's.";
  if (isIosBrowserTab()) return "Add Reins to your Home Screen, and pair it there.";
  if (!("PushManager" in window)) return "This browser has no push notifications.";
  if (Notification.permission === "denied") return "They are blocked in this browser's settings for the site.";
  return undefined;
}

export async function turnOn(): Promise<void> {
  if ((await Notification.requestPermission()) !== "granted") throw new Error("The browser did not allow them.");
  await renew();
}

export async function turnOff(): Promise<void> {
  // After this the service turns away even a host that is offline now.
  await (await (await pushManager()).getSubscription())?.unsubscribe();
  keep(null);
  await Promise.allSettled(hosts.get().map(({ link }) => link.client.call("push/unsubscribe", {})));
}

/** Makes a new subscription with a new key, which ends the old one for every host that had it. */
export async function renew(): Promise<void> {
  const manager = await pushManager();
  await (await manager.getSubscription())?.unsubscribe();
  const pair = await crypto.subtle.generateKey({ name: "ECDSA", namedCurve: "P-256" }, true, ["sign"]);
  const publicKey = toBase64Url(new Uint8Array(await crypto.subtle.exportKey("raw", pair.publicKey)));
  const { d: privateKey = "" } = await crypto.subtle.exportKey("jwk", pair.privateKey);
  const applicationServerKey = new Uint8Array(fromBase64Url(publicKey));
  const subscription = await manager.subscribe({ userVisibleOnly: true, applicationServerKey });
  const { p256dh = "", auth = "" } = subscription.toJSON().keys ?? {};
  keep({ endpoint: subscription.endpoint, keys: { p256dh, auth }, vapid: { publicKey, privateKey } });
}

export async function sendTest(client: Client): Promise<void> {
  await client.call("push/test", {}).catch(async (error) => {
    if (!(error instanceof Refusal) || error.reason !== "not-found") throw error;
    await renew();
    await client.call("push/test", {});
  });
}

/** A browser may drop a subscription, or a person the permission, while the app is closed. */
async function checkSubscription(): Promise<void> {
  const target = pushTarget.get();
  if (!target) return;
  if (Notification.permission !== "granted") return keep(null);
  if ((await (await pushManager()).getSubscription())?.endpoint !== target.endpoint) await renew();
}

function tellHosts(): void {
  const target = pushTarget.get();
  for (const { link, status } of hosts.get()) {
    const { client, key } = link;
    if (status !== "online" || !target) given.delete(client);
    else if (given.get(client) !== target.endpoint) {
      given.set(client, target.endpoint);
      const report = (problem?: string) => pushProblems.set({ ...pushProblems.get(), [key]: problem });
      client.call("push/subscribe", target).then(
        () => report(),
        (error) => error instanceof Refusal && report(messageOf(error)),
      );
    }
  }
}

async function closeStale(): Promise<void> {
  // Chromium loses track of a notification if they are listed just as it appears, and a push comes with a change.
  const hasCause = !document.hidden || hosts.get().some(({ status }) => status === "refused");
  if (!hasCause || !pushTarget.get()) return;
  for (const notification of (await (await navigator.serviceWorker.getRegistration())?.getNotifications()) ?? []) {
    const shown: Shown = notification.data;
    if ((shown.kind === "group" ? shown.members : [shown]).some(isStale)) notification.close();
  }
}

function isStale({ kind, chat: id }: PushMessage): boolean {
  const host = id ? ownerOf(id) : undefined;
  const chat = host?.chats?.find((each) => each.id === id);
  const stands = kind === "request" ? chat?.requests.length : kind !== "settled" && chat?.unread;
  // Only a visible tab does this, as a hidden tab's list may be older than a notification.
  return (!document.hidden && host?.status === "online" && !stands) || host?.status === "refused";
}

async function pushManager(): Promise<PushManager> {
  const slow = new Promise<undefined>((resolve) => setTimeout(resolve, WORKER_WAIT_MS));
  const registration = await Promise.race([navigator.serviceWorker.ready, slow]);
  if (!registration) throw new Error("The app's service worker is not running. Reload the page, and try again.");
  return registration.pushManager;
}

function savedTarget(): PushTarget | null {
  return JSON.parse(localStorage.getItem(PUSH_SLOT) ?? "null");
}

function keep(target: PushTarget | null): void {
  if (target) localStorage.setItem(PUSH_SLOT, JSON.stringify(target));
  else localStorage.removeItem(PUSH_SLOT);
  pushTarget.set(target);
}

// This file is loaded only where notifications are on, or about to be. The next load tries again what fails here.
const tidy = () => void closeStale().catch(() => {});
hosts.subscribe(tidy);
hosts.subscribe(tellHosts);
pushTarget.subscribe(tellHosts);
document.addEventListener("visibilitychange", tidy);
window.addEventListener("storage", ({ key }) => key === PUSH_SLOT && pushTarget.set(savedTarget()));
checkSubscription().catch(() => {});
tellHosts();
tidy();
