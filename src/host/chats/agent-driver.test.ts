import { randomUUID } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { person } from "../../../tests/support/simulated-chat.ts";
import { until } from "../../../tests/support/until.ts";
import { Journal } from "../../journal/journal.ts";
import { DEFAULT_SETTINGS } from "../../protocol/chat-settings.ts";
import { AgentDriver } from "./agent-driver.ts";
import { LiveChat } from "./live-chat.ts";

vi.mock("../changes/chat-recorder.ts", () => ({ ChatRecorder: class {} }));

/** Returns a real chat, driver and journal around an agent that starts at once and obeys everything. */
function setUp() {
  const cwd = mkdtempSync(join(tmpdir(), "reins-driver-"));
  const journal = new Journal(join(cwd, "journal.db"));
  const done = async () => {};
  const launch = vi.fn(({ mode }, emit) => {
    queueMicrotask(() => emit({ type: "ready", mode: mode.mode, pid: 1 }));
    return { prompt() {}, configure: done, end: done };
  });
  const inspect = vi.fn(async () => ({ trusted: false, config: ["settings.json"] }));
  const services = {
    journal,
    log: { warn() {}, error() {} },
    agents: { get: () => ({ launch }), of() {}, requireAccount() {}, requireMode: done },
    folders: { inspect },
    worktrees: { ready: done, variablesAt: done },
    keeper: { warm() {} },
    prewarmed: { claim() {}, has() {}, take() {}, drop: done },
    transcripts: { isLive() {}, needsContext() {}, refresh: done },
  };
  const fields = { id: randomUUID(), agent: "claude", cwd, settings: DEFAULT_SETTINGS, skippedConfig: [] };
  const chat = LiveChat.create(
    { ...fields, start: { how: "new" }, by: person },
    { journal, changed() {}, createDriver: (chat) => new AgentDriver(chat, services) },
  );
  onTestFinished(async () => {
    await chat.close("end");
    journal.close();
    rmSync(cwd, { recursive: true });
  });
  const send = () => chat.dispatch({ type: "send", prompt: { id: randomUUID(), text: "hi", by: person } });
  const fillDisk = () =>
    vi.spyOn(journal, "commit").mockImplementation(() => {
      throw new Error("The disk is full.");
    });
  return { chat, launch, inspect, send, fillDisk };
}

test("a launch that throws fails the turn at once, with its reason", async () => {
  const { chat, launch, send } = setUp();
  launch.mockImplementationOnce(() => {
    throw new Error("It can't start.");
  });
  await send();
  expect(chat.public).toMatchObject({ status: "failed", failure: { cause: "agent", message: "It can't start." } });
});

test("a folder that is trusted while it is being inspected gets a trusted process", async () => {
  const { chat, launch, inspect, send } = setUp();
  inspect.mockResolvedValue({ trusted: true, config: ["settings.json"] }).mockImplementationOnce(async () => {
    void chat.dispatch({ type: "folderTrusted" });
    return { trusted: false, config: ["settings.json"] };
  });
  await send();
  await until(() => chat.public.agentPid);
  expect(launch.mock.calls).toMatchObject([[{ trusted: true }, expect.anything()]]);
  expect(chat.public.skippedConfig).toEqual([]);
});

test("a setting that can't be journaled is not reported as changed", async () => {
  const { chat, send, fillDisk } = setUp();
  await send();
  fillDisk();
  expect(await chat.dispatch({ type: "configure", change: { model: "other" } })).toMatch(/could not be saved/);
  expect(chat.public.model).toBeNull();
});

test("a job that ends on a full disk gives the chat back once there is room", async () => {
  const { chat, launch, send, fillDisk } = setUp();
  let full: { mockRestore(): void };
  await chat.maintain("rewind", async () => {
    full = fillDisk();
  });
  full.mockRestore();
  await send();
  expect(chat.public.queue).toEqual([]);
  expect(launch).toHaveBeenCalledOnce();
});

test("a job whose preparation meets a full disk says so", async () => {
  const { chat, fillDisk } = setUp();
  const job = chat.maintain("rewind", async () => {});
  fillDisk();
  await expect(job).rejects.toThrow(/could not be saved/);
});
