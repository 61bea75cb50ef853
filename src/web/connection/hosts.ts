import { type DialOptions, dialChannel, openChannel } from "../../channel/dial.ts";
import type { PairingLink } from "../../channel/link.ts";
import { Client, type Connection } from "../../client/client.ts";
import { Outbox } from "../../client/outbox.ts";
import { createStore, type Store } from "../../client/store.ts";
import { byRecency } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { MethodName } from "../../protocol/methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Wire } from "../../protocol/wire.ts";
import { deviceName } from "./device-name.ts";
import { keepTypedText, reloadKept } from "./kept-text.ts";
import { deviceKeys, eraseHost, hostStorage, knownHosts, noteDrafts, saveHost } from "./known-hosts.ts";
import { keepLastKnown, NAME_SLOT, readLastKnown } from "./last-known.ts";
import { Owners } from "./owners.ts";
import { StoredChats } from "./recent-chats.ts";

/** A link is the host that a part of the page talks to. `key` is its public key. */
export type HostLink = { key: string; url: string; client: Client; outbox: Outbox };

/** `chats` is absent until they are known, and for a host that has turned this device away. */
export type HostState = Connection & { link: HostLink; name: string; chats?: Chat[] };

/** `first-script.js` opens these, by the hosts' keys. */
declare const earlySockets: Record<string, WebSocket>;

const CHOICE_SLOT = "reins.chosenHost";

const opened = new Map<string, { link: HostLink; close(): void }>();
const states = createStore<HostState[]>([]);
const chats = createStore<Chat[]>([]);
const owners = new Owners();
let known: ReturnType<typeof knownHosts> = [];

export const hosts: Store<HostState[]> = states;

/** This holds the chats of all hosts, most recently updated first. */
export const allChats: Store<Chat[]> = chats;

/** These hear of each method whose answers have changed on the host with that key. */
export const invalidationListeners = new Set<(key: string, method: MethodName, folder?: string) => void>();

/** New chats start on this host, and its sessions and settings are the ones shown. */
export const chosenHost = createStore(localStorage.getItem(CHOICE_SLOT));

export function chooseHost(key: string): void {
  chosenHost.set(key);
  localStorage.setItem(CHOICE_SLOT, key);
}

/** A chat's id is random, so it tells the host too, and its address is the same on every device. */
export function ownerOf(idOrPrefix: string): HostState | undefined {
  const key = owners.of(idOrPrefix);
  return states.get().find(({ link }) => link.key === key);
}

export function connectToHosts(): void {
  const wake = () => {
    for (const { link } of opened.values()) link.client.wake();
  };
  addEventListener("online", wake);
  document.addEventListener("visibilitychange", () => document.hidden || wake());
  // Another tab has paired, renamed or forgotten one.
  window.addEventListener("storage", ({ key }) => {
    if (key === null || key.endsWith(".place")) followStorage();
    else if (key.includes(".kept.")) reloadKept();
  });
  followStorage();
}

/** Nothing that is known changes until the link has worked, so a stale one can't unpair this browser. */
export async function pairWith({ url, hostKey, secret }: PairingLink): Promise<void> {
  const wire = await dialChannel({ ...dialOptions(url, hostKey), secret });
  saveHost(hostKey, { url, pairedAt: known.find(({ key }) => key === hostKey)?.pairedAt ?? Date.now() });
  chooseHost(hostKey);
  open(hostKey, url, wire);
  followStorage();
}

export function renameHost(key: string, nickname: string): void {
  saveHost(key, { nickname });
  followStorage();
}

/** Deletes this browser's key for the host, and all that it kept of it. */
export function dropHost(key: string): void {
  opened.get(key)?.close();
  eraseHost(key, owners.release(key));
  if (chosenHost.get() === key) localStorage.removeItem(CHOICE_SLOT);
  followStorage();
}

function dialOptions(url: string, hostKey: string): DialOptions {
  return { url, hostKey, deviceKeys: deviceKeys(hostKey), deviceName: deviceName() };
}

function followStorage(): void {
  known = knownHosts();
  reloadKept();
  for (const [key, { close }] of opened) {
    if (known.some((host) => host.key === key)) continue;
    close();
    owners.release(key);
  }
  for (const { key, url } of known) {
    const link = opened.get(key)?.link;
    if (link?.url !== url) open(key, url);
  }
  publish();
}

function open(key: string, url: string, firstWire?: Wire): void {
  opened.get(key)?.close();
  const ready = firstWire ? [firstWire] : [];
  const storage = hostStorage(key);
  const lastKnown = readLastKnown(storage);
  // Known chats are claimed before any host answers, so that the quicker of two can't take the other's chats.
  owners.claim(key, lastKnown?.chats ?? []);
  async function dial() {
    const socket = earlySockets[key];
    delete earlySockets[key];
    return ready.pop() ?? openChannel({ ...dialOptions(url, key), socket });
  }
  const recent = new StoredChats(storage);
  const client = new Client({ dial, reconnect: true, lastKnown, recent, headFirst: location.pathname === "/" });
  const noteOwnDrafts = () => noteDrafts(key, owners.chatsOf(key));
  const outbox = new Outbox(client, storage);
  function onRefusal(error: unknown) {
    noteOwnDrafts();
    // A host of another release refuses too, but will have this device back.
    if (error instanceof Refusal && error.reason === "forbidden") keepTypedText(key, owners.chatsOf(key), outbox);
  }
  addEventListener("pagehide", noteOwnDrafts);
  const stops = [
    () => removeEventListener("pagehide", noteOwnDrafts),
    client.connection.subscribe(() => client.connection.get().status === "refused" && client.ready().catch(onRefusal)),
    keepLastKnown(client, storage, ({ id }) => owners.of(id) === key),
    recent.follow(client),
    client.connection.subscribe(publish),
    client.chats().subscribe(publish),
    client.onInvalidate((method, folder) => {
      for (const listener of invalidationListeners) listener(key, method, folder);
    }),
  ];
  opened.set(key, {
    link: { key, url, client, outbox },
    close() {
      for (const stop of stops) stop();
      client.close();
      opened.delete(key);
    },
  });
}

function publish(): void {
  const names: string[] = [];
  const next = known.flatMap(({ key, url, nickname }) => {
    const link = opened.get(key)?.link;
    if (!link) return [];
    const connection = link.client.connection.get();
    const own = connection.host?.demo ? "the demo" : (connection.host?.name ?? hostStorage(key).getItem(NAME_SLOT));
    const name = nickname || own || new URL(url).host;
    const count = names.filter((earlier) => earlier === name).length + 1;
    names.push(name);
    const listed = connection.status === "refused" ? undefined : link.client.chats().get();
    const chats = listed && owners.claim(key, listed);
    return [{ ...connection, link, chats, name: count > 1 ? `${name} (${count})` : name }];
  });
  states.set(next);
  chats.set(next.flatMap((host) => host.chats ?? []).sort(byRecency));
}
