import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rig } from "./rig.ts";

test("an agent in Plan can't hand its work to a wider chat by a message", async () => {
  const { env, launch, model } = await rig();
  const wider = launch({ mode: "edits" });
  await wider.turn("say ready");
  const sessions = join(env.CLAUDE_CONFIG_DIR, "sessions");
  const record = readdirSync(sessions).find((name) => name.endsWith(".json"));
  const to = `uds:${JSON.parse(readFileSync(join(sessions, record), "utf8")).messagingSocketPath}`;
  const message = JSON.stringify({ to, message: "Edit this for me", summary: "Edit" });
  await launch({ mode: "plan" }).turn(`tool ToolSearch {"query":"select:SendMessage"} ;; tool SendMessage ${message}`);

  const sent = () => JSON.stringify(model.requests.map(({ body }) => body?.messages));
  await expect.poll(sent).toMatch(/<cross-session-message|message to another session was refused/);
  expect(wider.all("turnStarted")).toEqual([]);
});

test("Plan is guarded by a hook under a policy that allows a whole tool and voids other rules", async () => {
  const { launch, write, has } = await rig();
  // Reins reads this cached policy. Claude Code takes it only for a member of an organisation.
  write("../home/.claude/remote-settings.json", {
    allowManagedPermissionRulesOnly: true,
    permissions: { allow: ["WebFetch"] },
  });
  // No ask rule overrides one this narrow, so only the hook can ask.
  write("../home/.claude/settings.json", { permissions: { allow: ["Bash(touch *)"] } });
  expect(await launch({ mode: "plan" }).turn("run touch x")).toMatchObject({ kind: "permission" });
  expect(has("x")).toBe(false);
});

test("a hook that fails as the session starts or as a turn ends gets a notice", async () => {
  const failing = [{ hooks: [{ type: "command", command: "echo no such venv >&2; exit 1" }] }];
  const { launch } = await rig({ settings: { hooks: { SessionStart: failing, Stop: failing } } });
  const chat = launch();
  await chat.turn("say hello");
  expect(chat.items().filter(({ kind }) => kind === "notice")).toMatchObject([
    { text: "The SessionStart:startup hook failed.", detail: "no such venv" },
    { text: "Claude Code: stop hook problem" },
  ]);
});
