import { expect, test } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { ancestorsBelow } from "../../core/chat/ancestors.ts";
import { needsSlot } from "../../core/chat/slot.ts";
import { Slots } from "./slots.ts";

function hostWith(limit) {
  const chats = new Map();
  const slots = new Slots(
    () => limit,
    (id) => chats.get(id).do({ type: "tick" }),
  );
  class Chat extends SimulatedChat {
    do(input) {
      const step = super.do(input);
      slots.watch(this.state);
      return step;
    }
  }
  const start = (id, parent?) => {
    const chat = new Chat();
    chat.state = { ...chat.state, id, ancestors: parent && ancestorsBelow(parent.state) };
    chat.host = { askForSlot: (state) => slots.ask(state) };
    chats.set(id, chat);
    chat.send("work");
    return chat;
  };
  const working = async () => {
    await new Promise(setImmediate);
    return [...chats.keys()].filter((id) => needsSlot(chats.get(id).state)).join(" ");
  };
  return { slots, start, working };
}

const ready = (chat) => chat.agent({ type: "ready", mode: "ask", pid: 1 });

function finish(chat) {
  ready(chat);
  chat.agent({ type: "turnEnded", turn: chat.turn.id, end: { type: "done" } });
}

test("chats start in order, and one that is stopped or waits for a person holds nobody up", async () => {
  const { start, working } = hostWith(1);
  const [a, b, c] = [start("a"), start("b"), start("c"), start("d")];
  expect(await working()).toBe("a");
  expect(b.chat).toMatchObject({ status: "running", slotTicket: 1, agentPid: null });
  b.do({ type: "interrupt" });
  expect(b.chat).toMatchObject({ status: "idle", slotTicket: undefined });
  ready(a);
  a.ask({ id: "r", kind: "permission" });
  // The slot is free at this moment, and is not the newcomer's.
  start("e");
  expect(await working()).toBe("c");
  finish(c);
  c.send("more");
  expect(await working()).toBe("d");
  expect(c.run).toBeUndefined();
});

test("only a person starts a chat over the limit", async () => {
  const { start, working } = hostWith(1);
  const [, b] = [start("a"), start("b")];
  expect(() => b.do({ type: "retry", by: { kind: "agent" } })).toThrow("Only a person");
  b.preparesAtOnce = false;
  b.do({ type: "retry", by: person });
  expect(await working()).toBe("a b");
});

test("a parent's slot goes to one descendant at a time, at any depth, and to no stranger", async () => {
  const { start, working } = hostWith(1);
  const parent = start("parent");
  start("stranger");
  const [first, second] = [start("first", parent), start("second", parent)];
  const grandchild = start("grandchild", first);
  expect(await working()).toBe("parent first grandchild");
  finish(first);
  expect(await working()).toBe("parent grandchild");
  finish(grandchild);
  expect(await working()).toBe("parent second");
  finish(second);
  expect(await working()).toBe("parent");
  finish(parent);
  expect(await working()).toBe("stranger");
});

test("an agent that waits for any chat lends it its slot", async () => {
  const { slots, start, working } = hostWith(1);
  for (const id of ["a", "b", "c"]) start(id);
  slots.lend("a", "a");
  slots.lend("a", "c");
  expect(await working()).toBe("a c");
});
