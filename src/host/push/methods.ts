import { Refusal } from "../../protocol/refusal.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { Push } from "./push.ts";

export function pushMethods({ journal, host, invalidations }: Services, { sender, screens }: Push) {
  return {
    "device/showing": ({ chat }, caller) => {
      screens.set(caller, chat);
      caller.onLeave("showing", () => screens.set(caller, null));
      return null;
    },

    "push/subscribe": async (target, caller) => {
      await sender.subscribe(caller.deviceId, target);
      invalidations.publish("device/list");
      return null;
    },
    "push/unsubscribe": (_params, caller) => {
      journal.devices.setPush(caller.deviceId, null);
      invalidations.publish("device/list");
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
