import { expect, onTestFinished, test, vi } from "vitest";
import { person, SimulatedChat } from "../../../tests/support/simulated-chat.ts";
import { AutoChecks } from "./auto-checks.ts";

test("a check that hangs is stopped after an hour, and the chat says so", async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const chat = new SimulatedChat();
  chat.running();
  chat.do({ type: "setCheck", choice: { command: "npm run watch", rounds: 3, by: person }, by: person });
  chat.agent({ type: "turnEnded", turn: chat.turn.id, end: { type: "done" } });
  let changed = (_event) => {};
  chat.dispatch = (input) => {
    chat.do(input);
    changed({ type: "chat", chat: chat.chat });
  };
  const checking = { id: "job", chat: "chat", by: { kind: "reins" } };
  const services = {
    chats: { find: () => chat, onChange: (listener) => (changed = listener) },
    journal: { activeChatIds: () => ["chat"], workspaces: { get: () => ({ checking }) } },
    workspaces: { of: async () => ({ root: "/project" }) },
    checks: { run: () => new Promise(() => {}) },
    jobs: { stop: vi.fn() },
  };
  new AutoChecks(services, console).start();

  await vi.advanceTimersByTimeAsync(59 * 60_000);
  expect(chat.chat.status).toBe("running");
  await vi.advanceTimersByTimeAsync(60_000);
  expect(chat.chat.failure.message).toContain("did not end within an hour");
  expect(services.jobs.stop).toHaveBeenCalledWith("job");
});
