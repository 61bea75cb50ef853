import { z } from "zod";
import type { Device } from "./device.ts";
import { chat, method, name } from "./method.ts";
import { role } from "./params.ts";

const deviceName = z
  .string()
  .trim()
  .regex(/^[^\p{Cc}\p{Bidi_Control}]{1,100}$/u, "A device's name is one line of 1 to 100 characters.");

const base64url = z.base64url().min(1).max(128);

/** These methods are about paired devices and their notifications. */
export const DEVICE_METHODS = {
  /** In the order in which they were paired. */
  "device/list": method<Device[]>("person")({}),
  /** In these two, `device` is an id, the start of one, or a name. Both cut that device's connections. */
  "device/update": method<Device>("person")({ device: name, name: deviceName.optional(), role: role.optional() }),
  "device/revoke": method<Device>("person")({ device: name }),
  /** Revokes the caller. */
  "device/leave": method<null>("own")({}),
  /** The whole id of the chat that this connection has on screen. To be repeated, as `SHOWING` says. */
  "device/showing": method<null>("own")({ chat: chat.nullable() }),

  /** Takes the place of the caller's earlier subscription. */
  "push/subscribe": method<null>("own")({
    endpoint: z.string().max(2048),
    keys: z.strictObject({ p256dh: base64url, auth: base64url }),
    vapid: z.strictObject({ publicKey: base64url, privateKey: base64url }),
  }),
  "push/unsubscribe": method<null>("own")({}),
  /** Returns once the push service has taken a notification for the caller. */
  "push/test": method<null>("own")({}),
};
