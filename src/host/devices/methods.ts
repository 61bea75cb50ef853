import { Refusal } from "../../protocol/refusal.ts";
import type { Push } from "../push/push.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { Devices } from "./devices.ts";

/** Pairing, roles and notifications. */
export function deviceHandlers({ journal, host }: Services, devices: Devices, { sender, screens }: Push) {
  return {
    "host/pair": async ({ here, role }, { actor: { deviceId } }) => {
      // Otherwise a device could keep a link, and come back with it after it was revoked.
      const stands = () => deviceId === undefined || devices.roleOf(deviceId) === "full";
      return { link: await host.pairingLink({ here, role, stands }) };
    },

    "device/list": () => devices.list(),
    "device/update": ({ device, ...change }) => devices.update(devices.get(device).id, change),
    "device/revoke": ({ device }) => {
      const doomed = devices.get(device);
      devices.revoke(doomed.id);
      return { ...doomed, online: false, push: false };
    },
    "device/leave": (_params, caller) => {
      devices.revoke(caller.deviceId);
      return null;
    },
    "device/showing": ({ chat }, caller) => {
      screens.set(caller, chat);
      caller.onLeave("showing", () => screens.set(caller, null));
      return null;
    },

    "push/subscribe": (target, caller) => sender.subscribe(caller.deviceId, target).then(() => null),
    "push/unsubscribe": (_params, caller) => {
      journal.devices.setPush(caller.deviceId, null);
      return null;
    },
    "push/test": async (_params, caller) => {
      const message = { kind: "test", title: host.info().name, body: "Notifications work." } as const;
      const delivery = await sender.tryOnce(caller.deviceId, message);
      if (delivery.outcome === "sent") return null;
      throw new Refusal(delivery.outcome === "expired" ? "not-found" : "unavailable", delivery.reason);
    },
  } satisfies Partial<Handlers>;
}
