import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { person } from "../../../tests/support/simulated-chat.ts";
import { runOf, turnOf } from "../../core/chat/owner.ts";
import { applyChatEvent } from "../../core/view.ts";
import { Journal } from "../../journal/journal.ts";
import { DEFAULT_SETTINGS } from "../../protocol/chat-settings.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { LiveChat } from "./live-chat.ts";

const folder = mkdtempSync(join(tmpdir(), "reins-replay-"));
const journal = new Journal(join(folder, "journal.db"));
const services = {
  journal,
  changed() {},
  createDriver: () => ({ perform: async () => undefined, end: async () => {} }),
};
afterAll(() => {
  journal.close();
  rmSync(folder, { recursive: true });
});

/** A client that can drop its connection and come back. Events pass through JSON, as on a wire. */
function reader() {
  const client = {
    view: undefined,
    leave: undefined,
    apply: (event) => {
      client.view = applyChatEvent(client.view, JSON.parse(JSON.stringify(event)));
    },
    join(chat) {
      client.leave?.();
      client.leave = chat.subscribe(client.view?.seq, client.apply);
    },
    loadAll(chat) {
      while (client.view.hasOlder) {
        const before = client.view.items[0].position;
        client.apply({ type: "older", before, ...chat.page(before) });
      }
      return client.view;
    },
  };
  return client;
}

const ACTIONS = {
  send: (chat, n, text) =>
    chat.dispatch({ type: "send", prompt: { id: randomUUID(), text, by: person }, steer: n === 0 }),
  ready: (chat) => emit(chat, { type: "ready", mode: chat.state.mode, pid: 1 }),
  beginText: (chat, n) =>
    emit(chat, { type: "item", item: { id: `text-${n}`, kind: "assistant", text: "", streaming: true } }),
  moreText: (chat, n, text) => emit(chat, { type: "text", itemId: `text-${n}`, text }),
  endText: (chat, n, text) => emit(chat, { type: "item", item: { id: `text-${n}`, kind: "assistant", text } }),
  tool: (chat, n, text) =>
    emit(chat, {
      type: "item",
      item: { id: `tool-${n}`, kind: "tool", text, status: text.length % 2 ? "done" : "running" },
    }),
  flood: (chat, n) => {
    for (let count = 0; count < 45 * n; count++) {
      emit(chat, { type: "item", item: { id: randomUUID(), kind: "notice", text: "" } });
    }
  },
  ask: (chat, n) =>
    emit(chat, { type: "request", request: { id: `${n}`, kind: "permission", title: "" }, fingerprint: "" }),
  answer: (chat, n) => chat.dispatch({ type: "answer", requestId: `${n}`, answer: { type: "allow" }, by: person }),
  narrow: (chat) => emit(chat, { type: "mode", mode: "plan" }),
  endTurn: (chat) => emit(chat, { type: "turnEnded", turn: turnOf(chat.state)?.id, end: { type: "done" } }),
  crash: (chat) => emit(chat, { type: "exited", failure: { cause: "agent", message: "It died." } }),
};

function emit(chat, event) {
  while (chat.state.owner.kind === "preparing") {
    const { id, step } = chat.state.owner;
    chat.dispatch({ type: "prepared", id, result: { step, trusted: false, skippedConfig: [], run: randomUUID() } });
  }
  const run = runOf(chat.state);
  if (run) chat.receive(run.id, event);
}

const names = fc.constantFrom(...Object.keys(ACTIONS), "moreText", "moreText", "leave", "join", "restart");
const steps = fc.array(fc.tuple(names, fc.nat(3), fc.string({ unit: "grapheme" })), { maxLength: 60, size: "max" });

test("replay equals live, wherever a client drops out and whenever the host restarts", () => {
  const property = fc.property(steps, (script) => {
    const fields = { id: randomUUID(), agent: "claude", cwd: "/", settings: DEFAULT_SETTINGS, skippedConfig: [] };
    let chat = LiveChat.create({ ...fields, start: { how: "new" }, by: person }, services);
    const [steady, flaky, late] = [reader(), reader(), reader()];
    steady.join(chat);
    for (const [name, n, text] of [["send", 1, "start"], ...script]) {
      if (name === "leave") flaky.leave?.();
      else if (name === "join") flaky.join(chat);
      else if (name === "restart") {
        chat = new LiveChat(journal.chat(fields.id), services);
        chat.dispatch({ type: "recover", kept: false });
        steady.join(chat);
      } else {
        try {
          ACTIONS[name](chat, n, text);
        } catch (error) {
          if (!(error instanceof Refusal)) throw error;
        }
      }
    }
    flaky.join(chat);
    late.join(chat);
    expect(flaky.loadAll(chat)).toEqual(steady.loadAll(chat));
    expect(late.loadAll(chat)).toEqual(steady.view);
    expect(journal.chat(fields.id).state).toEqual(chat.state);
  });
  fc.assert(property, { seed: 20_261_231, numRuns: 150 });
}, 120_000);
