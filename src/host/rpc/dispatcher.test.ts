import { expect, test, vi } from "vitest";
import { until } from "../../../tests/support/until.ts";
import { Inbox } from "../../protocol/inbox.ts";
import { LIMITS } from "../../protocol/limits.ts";
import { timelineMethods } from "../timeline/methods.ts";
import { serveMethods } from "./dispatcher.ts";

test("a slow reader that is disconnected by a subscription's first event is not left subscribed", async () => {
  const unsubscribe = vi.fn();
  const chats = {
    subscribe(subscriber) {
      subscriber({ type: "reset", chats: [] });
      return unsubscribe;
    },
  };
  const inbox = new Inbox();
  const wire = {
    backlog: () => LIMITS.backlogBytes + 1,
    close: () => inbox.end(),
    listen: (listener) => inbox.listen(listener),
  };
  const devices = { enter: () => ({ name: "Phone", role: "watch", leave() {} }) };
  serveMethods(timelineMethods({ chats }), chats, devices)(wire, { kind: "device", deviceId: "phone" });
  inbox.message(JSON.stringify({ jsonrpc: "2.0", id: 1, method: "list/subscribe" }));
  await until(() => inbox.ended);
  expect(unsubscribe).toHaveBeenCalledOnce();
});
