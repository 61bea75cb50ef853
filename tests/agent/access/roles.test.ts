import { expect, test } from "vitest";
import { METHODS } from "../../../src/protocol/methods.ts";
import { STABLE_WIRE_VERSION, WIRE_VERSION } from "../../../src/protocol/wire.ts";
import { connectAsAgent } from "../../support/agent-token.ts";
import { pairDevice } from "../../support/devices.ts";
import { outsideSession } from "../../support/outside.ts";
import { until } from "../../support/until.ts";
import { sharedWorld } from "../../support/world.ts";

const world = sharedWorld();

const EVERYONE = "watch approve full shell agent chatless";
const DEVICES = "watch approve full";
const DRIVERS = "approve full shell agent";
const ANSWERERS = "approve full shell";
const OWNERS = "full shell";
const SHELL = "shell";

/** Who gets through to each method. It is written out, and not read from the method table, so that it checks that. */
const ADMITTED = {
  "agent/commands": EVERYONE,
  "agent/details": EVERYONE,
  "agent/list": EVERYONE,
  "attachment/discard": DRIVERS,
  "attachment/read": EVERYONE,
  "attachment/write": DRIVERS,
  "branch/abort": ANSWERERS,
  "branch/draftMessage": EVERYONE,
  "branch/finish": ANSWERERS,
  "branch/push": ANSWERERS,
  "branch/resolve": ANSWERERS,
  "branch/state": EVERYONE,
  "branch/update": ANSWERERS,
  "discard/preview": OWNERS,
  "discard/run": OWNERS,
  "race/previewKeep": OWNERS,
  "race/keep": OWNERS,
  "opinion/ask": ANSWERERS,
  "opinion/read": EVERYONE,
  "merge/cancel": OWNERS,
  "merge/queue": EVERYONE,
  "merge/start": OWNERS,
  "merge/wait": EVERYONE,
  "changes/commit": ANSWERERS,
  "changes/list": EVERYONE,
  "changes/patch": EVERYONE,
  "changes/diff": EVERYONE,
  "changes/preview": ANSWERERS,
  "changes/previewCommit": ANSWERERS,
  "changes/text": ANSWERERS,
  "review/commit": ANSWERERS,
  "review/list": EVERYONE,
  "review/patch": EVERYONE,
  "review/diff": EVERYONE,
  "review/picture": ANSWERERS,
  "review/restore": OWNERS,
  "review/revert": OWNERS,
  "review/reverts": EVERYONE,
  "review/text": ANSWERERS,
  "workspace/overviews": EVERYONE,
  "workspace/watch": EVERYONE,
  "changes/turns": EVERYONE,
  "changes/undo": ANSWERERS,
  "chat/abandoned": EVERYONE,
  "chat/answer": ANSWERERS,
  "chat/archive": DRIVERS,
  "chat/create": DRIVERS,
  "chat/declineMode": DRIVERS,
  "chat/delete": OWNERS,
  "chat/previewDeletion": OWNERS,
  "chat/fork": DRIVERS,
  "chat/get": EVERYONE,
  "chat/interrupt": DRIVERS,
  "chat/ledger": EVERYONE,
  "chat/list": EVERYONE,
  "chat/mark": ANSWERERS,
  "chat/markRead": ANSWERERS,
  "chat/move": OWNERS,
  "chat/newer": EVERYONE,
  "chat/older": EVERYONE,
  "chat/page": EVERYONE,
  "chat/rename": DRIVERS,
  "chat/retry": DRIVERS,
  "chat/setAccount": OWNERS,
  "chat/setBudget": OWNERS,
  "chat/setCheck": OWNERS,
  "check/edits": EVERYONE,
  "account/list": EVERYONE,
  "account/prefer": OWNERS,
  "chat/rewind": DRIVERS,
  "chat/send": DRIVERS,
  "chat/configure": DRIVERS,
  "chat/setMode": DRIVERS,
  "chat/sleep": DRIVERS,
  "chat/subscribe": EVERYONE,
  "chat/takeOver": DRIVERS,
  "chat/unsubscribe": EVERYONE,
  "chat/window": EVERYONE,
  "check/run": ANSWERERS,
  "check/state": EVERYONE,
  "commands/accept": OWNERS,
  "commands/get": EVERYONE,
  "commands/save": OWNERS,
  "job/read": EVERYONE,
  "job/stop": ANSWERERS,
  "setup/run": ANSWERERS,
  "setup/skip": ANSWERERS,
  "setup/state": EVERYONE,
  "teardown/run": OWNERS,
  "shell/attach": OWNERS,
  "shell/close": OWNERS,
  "later/cancel": DRIVERS,
  "later/sendNow": DRIVERS,
  "schedule/list": EVERYONE,
  "schedule/times": EVERYONE,
  "schedule/add": OWNERS,
  "schedule/pause": OWNERS,
  "schedule/run": OWNERS,
  "schedule/remove": OWNERS,
  "shell/list": OWNERS,
  "shell/open": OWNERS,
  "config/get": EVERYONE,
  "config/set": OWNERS,
  "dev/list": EVERYONE,
  "dev/running": EVERYONE,
  "dev/start": OWNERS,
  "dev/stop": OWNERS,
  "ports/list": EVERYONE,
  "device/leave": DEVICES,
  "device/list": OWNERS,
  "device/revoke": OWNERS,
  "device/showing": DEVICES,
  "device/update": OWNERS,
  "file/open": OWNERS,
  "file/save": OWNERS,
  "file/view": ANSWERERS,
  "forward/check": OWNERS,
  "run/start": OWNERS,
  "run/wait": OWNERS,
  "forward/connect": OWNERS,
  "file/picture": ANSWERERS,
  "changes/picture": ANSWERERS,
  "folder/files": EVERYONE,
  "folder/inspect": EVERYONE,
  "project/startingPoints": EVERYONE,
  "folder/list": EVERYONE,
  "folder/trust": OWNERS,
  "host/check": EVERYONE,
  "host/hello": EVERYONE,
  "host/pair": OWNERS,
  "pairing/status": OWNERS,
  "reach/status": OWNERS,
  "reach/tailscale": OWNERS,
  "reach/relay": OWNERS,
  "invalidation/subscribe": EVERYONE,
  "host/ping": EVERYONE,
  "host/stop": OWNERS,
  "item/read": EVERYONE,
  "item/search": EVERYONE,
  "list/subscribe": EVERYONE,
  "pr/create": ANSWERERS,
  "pr/get": EVERYONE,
  "pr/merge": OWNERS,
  "pr/ready": ANSWERERS,
  "pr/sendChecks": ANSWERERS,
  "pr/sendComments": ANSWERERS,
  "pr/state": EVERYONE,
  "preview/open": OWNERS,
  "preview/pick": OWNERS,
  "preview/problems": OWNERS,
  "push/subscribe": DEVICES,
  "push/test": DEVICES,
  "push/unsubscribe": DEVICES,
  "queue/edit": DRIVERS,
  "queue/read": EVERYONE,
  "queue/remove": DRIVERS,
  "queue/resume": DRIVERS,
  "queue/hold": DRIVERS,
  "queue/steer": DRIVERS,
  "rule/revoke": DRIVERS,
  "project/rules": EVERYONE,
  "project/revokeRule": ANSWERERS,
  "chat/addFolder": OWNERS,
  "chat/removeFolder": DRIVERS,
  "chat/context": ANSWERERS,
  "mcp/list": ANSWERERS,
  "mcp/prompts": ANSWERERS,
  "mcp/reconnect": ANSWERERS,
  "mcp/switch": OWNERS,
  "session/import": DRIVERS,
  "session/list": EVERYONE,
  "task/background": DRIVERS,
  "task/output": EVERYONE,
  "task/stop": DRIVERS,
  "terminal/open": SHELL,
  "terminal/flags": SHELL,
  "terminal/report": SHELL,
  "typing/chat": ANSWERERS,
  "typing/newChat": ANSWERERS,
  "typing/stop": ANSWERERS,
  "worktree/inspect": EVERYONE,
};

const forbidden = (words = "") => ({ reason: "forbidden", message: expect.stringContaining(words) });
const refuses = (call, words?) => expect(call).rejects.toMatchObject(forbidden(words));

test("every method admits exactly whom it should", async () => {
  const unlisted = Object.keys(METHODS).filter((method) => !ADMITTED[method]);
  expect(unlisted, "Decide who may call these, and add a line for each to ADMITTED in this file").toEqual([]);

  const callers = {
    watch: await pairDevice(world, { role: "watch" }),
    approve: await pairDevice(world, { role: "approve" }),
    full: await pairDevice(world, { role: "full" }),
    shell: world.client,
    agent: await connectAsAgent(world, await world.newChat({ prompt: "say hi" })),
    chatless: await world.connect({ hello: { agent: { token: crypto.randomUUID() } } }),
  };
  const admitted = {};
  for (const method of Object.keys(METHODS)) {
    const names = [];
    for (const [name, caller] of Object.entries(callers)) {
      // Access is checked before the parameters, so wrong ones show who gets through and carry nothing out.
      const { reason } = await caller.call(method, { noSuchParameter: true }).catch((error) => error);
      expect(["forbidden", "invalid"], `${method} as ${name}`).toContain(reason);
      if (reason === "invalid") names.push(name);
    }
    admitted[method] = names.join(" ");
  }
  expect(admitted).toEqual(ADMITTED);
});

test("no method lets an agent drive a wider chat", async () => {
  const agent = await connectAsAgent(world, await world.newChat({ prompt: "say hi" }));
  const wider = await world.newChat({ mode: "full" });
  const values = { chat: wider.id, mode: "ask", archived: true };
  const naming = Object.entries(METHODS).filter(
    ([name, { params }]) => "chat" in params.shape && ADMITTED[name] === DRIVERS,
  );
  expect(naming.length).toBeGreaterThan(15);
  for (const [method, { params }] of naming) {
    const required = Object.keys(params.shape).filter((name) => !params.shape[name].safeParse(undefined).success);
    const sent = Object.fromEntries(required.map((name) => [name, values[name] ?? "x"]));
    await expect(agent.call(method, sent), method).rejects.toMatchObject(forbidden("chat in Full access"));
  }
});

test("a device that watches can't pass for an agent, which may drive", async () => {
  const chat = await world.newChat();
  const watcher = await pairDevice(world, { role: "watch" });
  await refuses(watcher.call("host/hello", { wire: WIRE_VERSION, agent: {} }));
  // A page of the first release shows its Reload button for these words.
  await expect(watcher.call("host/hello", { wire: STABLE_WIRE_VERSION })).rejects.toThrow("another release");
  await refuses(watcher.call("chat/send", { chat: chat.id, prompt: "say hi" }), "Watch role");
});

test("approve prompts, answers and narrows, and approves a plan only into the level it came from", async () => {
  const phone = await pairDevice(world, { role: "approve" });
  const chat = await world.newChat({ mode: "edits" });
  const call = (method, params) => phone.call(method, { chat: chat.id, ...params });

  await refuses(call("chat/setMode", { mode: "full" }), "widen");
  await call("chat/setMode", { mode: "plan" });
  for (const mode of ["ask", "edits"]) await refuses(call("chat/setMode", { mode }), "widen");
  await refuses(call("chat/fork", { mode: "edits" }), "wider mode than Plan");

  const { promptId } = await call("chat/send", { prompt: "plan" });
  await chat.request();
  const queued = await call("chat/send", { prompt: "say later" });
  const command = "/config permissionMode=acceptEdits";
  await refuses(call("chat/send", { prompt: command }), "/config");
  await refuses(call("queue/edit", { id: queued.promptId, prompt: command }), "/config");
  await refuses(call("chat/rewind", { item: promptId, prompt: command }), "/config");
  await refuses(phone.call("chat/create", { like: chat.id, prompt: command }), "/config");
  await call("queue/remove", { id: queued.promptId });

  await refuses(call("chat/answer", { answer: { type: "allow", mode: "full" } }), "wider mode than Accept edits");
  expect(await chat.state()).toMatchObject({ mode: "plan", status: "waiting" });
  await call("chat/answer", { answer: { type: "allow" } });
  expect((await chat.idle()).mode).toBe("edits");
  expect(chat.file("plan-done.txt")).toBeDefined();

  // Going back to a turn that ran in a wider mode does not bring that mode back.
  await call("chat/setMode", { mode: "ask" });
  expect((await call("chat/rewind", { item: promptId })).mode).toBe("ask");
});

test("approve makes chats no wider than the table gives, and trusts no folder", async () => {
  const phone = await pairDevice(world, { role: "approve" });
  const cwd = await world.repository({ ".claude/settings.json": '{"env":{"A":"1"}}' });
  const source = await world.newChat({ mode: "edits" });
  const session = await outsideSession(world, "say hi", "acceptEdits");
  const before = (await world.client.call("chat/list", {})).length;

  await refuses(phone.call("chat/create", { cwd, mode: "edits" }), "wider mode than Ask for approval");
  await refuses(phone.call("chat/create", { like: source.id, mode: "full" }));
  await refuses(phone.call("chat/fork", { chat: source.id, mode: "full" }));
  for (const fork of [false, true]) {
    await refuses(phone.call("session/import", { session: session.id, fork, mode: "edits" }));
  }
  await refuses(phone.call("chat/create", { cwd, trust: true }), "Approve role");
  expect((await phone.call("folder/inspect", { path: cwd, agent: "claude" })).trusted).toBe(false);
  expect(await world.client.call("chat/list", {})).toHaveLength(before);

  expect((await phone.call("chat/create", { cwd, mode: "plan" })).level).toBe("ask");
  expect((await phone.call("chat/create", { like: source.id })).mode).toBe("edits");
  expect((await phone.call("chat/fork", { chat: source.id, mode: "edits" })).mode).toBe("edits");
  const imported = await phone.call("session/import", { session: session.id });
  expect(imported).toMatchObject({ mode: "ask", offeredMode: "edits" });
  await refuses(phone.call("chat/setMode", { chat: imported.id, mode: "edits" }));
  await refuses(phone.call("session/import", { session: session.id, mode: "edits" }));
});

test("the command line pairs with a role, lists, changes and revokes, and a live connection is cut at once", async () => {
  const { link } = (await world.reins("pair", "--role", "watch", "--json")).json;
  const tablet = await pairDevice(world, { link, name: "Tablet", reconnect: true });
  await refuses(pairDevice(world, { link }), "already used");
  expect((await world.reins("devices", "--json")).json).toContainEqual(
    expect.objectContaining({ id: tablet.id, name: "Tablet", role: "watch", lastSeen: expect.any(Number) }),
  );
  expect(await world.reins("pair", "--role", "boss")).toMatchObject({ code: 2 });

  await world.reins("device", "tablet", "--role", "full", "--name", "Kitchen");
  const known = () => tablet.connection.get();
  await until(known, ({ status, host }) => status === "online" && host.device.role === "full");
  expect(known().host.device.name).toBe("Kitchen");
  const kept = await tablet.call("host/pair", {});

  expect((await world.reins("revoke", tablet.id.slice(0, 8))).stdout).toContain("Revoked Kitchen");
  await expect(tablet.call("chat/list", {})).rejects.toThrow();
  expect((await until(known, ({ status }) => status === "refused")).reason).toContain("revoked");
  await refuses(pairDevice(world, { link: kept.link, keys: tablet.keys }), "may no longer pair");
  expect(await world.reins("revoke", "Kitchen")).toMatchObject({ code: 1, stderr: expect.stringMatching(/no device/) });
});

test("a new link widens a known device's role and never narrows it, and a namesake gets a number", async () => {
  const first = await pairDevice(world, { name: "Twin", role: "approve" });
  const again = await pairDevice(world, { role: "full", keys: first.keys });
  expect(again.connection.get().host.device).toEqual({ id: first.id, name: "Twin", role: "full" });
  await until(() => first.connection.get().status === "offline");

  const { link } = await world.client.call("host/pair", { role: "watch" });
  await refuses(pairDevice(world, { link, keys: first.keys }), "keeps its Full role");
  await again.call("device/list", {});
  expect((await pairDevice(world, { link, name: "Twin" })).connection.get().host.device).toMatchObject({
    role: "watch",
    name: "Twin (2)",
  });
  expect(await again.call("device/leave", {})).toBeNull();
  expect((await world.client.call("device/list", {})).map(({ id }) => id)).not.toContain(first.id);
});
