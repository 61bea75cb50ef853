import type { Role } from "./access.ts";

/** A device is a paired browser or remote command line. */
export type Device = {
  id: string;
  name: string;
  role: Role;
  /** This is the current time while the device is `online`. */
  lastSeen: number;
  online: boolean;
  /** It has asked for notifications. */
  push: boolean;
};

/**
 * A device receives its pushes here. Keys are in base64url. A subscription is bound to one VAPID key, so the device makes
 * that pair itself and gives it to each of its hosts.
 */
export type PushTarget = {
  endpoint: string;
  keys: { p256dh: string; auth: string };
  vapid: { publicKey: string; privateKey: string };
};

/** A push decrypts to this. It replaces the previous notification for the same chat. */
export type PushMessage = {
  /** `settled` means that the request that was announced no longer needs an answer. A reply can be a `question`, or say that it is `stuck`. */
  kind: "request" | "settled" | "done" | "question" | "stuck" | "failed" | "test";
  title: string;
  body: string;
  chat?: string;
  request?: string;
};

/** A device that shows a chat says so this often. The host stops believing it after `lapseMs` of silence. */
export const SHOWING = { renewMs: 5_000, lapseMs: 15_000 };
