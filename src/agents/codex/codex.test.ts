import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { codexAgent } from "./agent.ts";
import { AppServer } from "./app-server.ts";
import { allowRulesIn } from "./folder-config.ts";
import { installationOf } from "./installation.ts";
import { accessOf, modeOffers } from "./modes.ts";
import { OpenRequests } from "./open-requests.ts";
import { turnFailure } from "./translate/failures.ts";
import { rowOf, scriptOf } from "./translate/items.ts";
import { Translator } from "./translate/translator.ts";

const codex = installationOf({}, undefined);

/** Joins a connection to pipes that the test writes and reads. */
function connect(rules = []) {
  const [sent, events] = [[], []];
  const emit = (event) => events.push(event);
  const stdin = { write: (line) => sent.push(JSON.parse(line)) };
  const process = { stdin, stdout: new PassThrough(), exited: new Promise(() => {}) };
  const server = new AppServer(codex, process, { request: (asked) => requests.take(asked) });
  const translator = new Translator("t", "/w", emit);
  const requests = new OpenRequests({
    cwd: "/w",
    server,
    translator,
    emit,
    isSandboxed: () => false,
    rules: () => rules,
  });
  server.supervisor.release();
  const say = (message) => process.stdout.emit("data", Buffer.from(`${JSON.stringify(message)}\n`));
  return { server, sent, events, say };
}

test.each([
  ["item/future/requestApproval", { command: "ls" }],
  ["execCommandApproval", { command: ["ls"] }],
  ["item/fileChange/requestApproval", { itemId: "a patch that was never shown" }],
  ["item/tool/requestUserInput", {}],
  ["mcpServer/elicitation/request", { mode: "openai/userVerification", serverName: "s" }],
])("%s with %j can't be shown, and is refused", (method, params) => {
  const { sent, events, say } = connect(["Command(ls)"]);
  say({ id: 0, method, params });
  expect(sent).toEqual([{ id: 0, error: expect.anything() }]);
  expect(events).toEqual([]);
});

test("half of a character is never sent, as Codex would not reply", () => {
  const { server, sent } = connect();
  void server.call("thread/name/set", { threadId: "t", name: "🎉 done 🎉".slice(1) });
  expect(sent[0].params.name).toBe(" done 🎉");
});

test("a rule allows its very command, in the chat's folder, with nothing else asked for", () => {
  const { sent, events, say } = connect(["Command(npm test)"]);
  const plain = { kind: "command", command: "/bin/bash -lc 'npm test'", cwd: "/w" };
  const others = [
    { command: "/bin/bash -lc 'npm test; rm x'" },
    { command: "/w/bin/bash -lc 'npm test'" },
    { cwd: "/elsewhere" },
    { kind: "writeStdin" },
    { additionalPermissions: { network: { enabled: true } } },
    { networkApprovalContext: { host: "example.com" } },
  ];
  for (const [id, change] of [{}, ...others].entries()) {
    say({ id, method: "item/commandExecution/requestApproval", params: { ...plain, ...change } });
  }
  expect(sent).toEqual([{ id: 0, result: { decision: "accept" } }]);
  expect(new Set(events.map(({ request }) => request.id)).size).toBe(others.length);
});

test("a Codex that is too old is told how to update", async () => {
  const { server, sent, say } = connect();
  const starting = server.initialize();
  say({ id: sent[0].id, result: { userAgent: "reins/0.99.0 (Debian 12.0.0; x86_64)" } });
  await expect(starting).rejects.toThrow(/0\.99\.0 is too old.*npm install -g @openai\/codex@latest/);
});

test("settings for the ACP adapter keep their meaning, and the adapter alone gets the command to run", async () => {
  const settings = { command: "npx", args: ["@agentclientprotocol/codex-acp"], modes: { auto: { id: "read-only" } } };
  const installation = installationOf({ PATH: "" }, undefined, settings);
  expect(installation).toMatchObject({ command: "codex", args: [] });
  expect(modeOffers(installation).map(({ mode }) => mode)).toEqual(["auto"]);
  expect(accessOf(installation, "auto")).toMatchObject({ sandboxPolicy: { type: "readOnly" } });
  expect((await codexAgent(installation).details()).problem.fix).toContain("npm install -g @openai/codex");
});

test.each([
  ["/bin/sh -c ls", "ls"],
  [String.raw`/bin/bash -lc "echo 'a' \""'$X"; touch x'`, `echo 'a' "$X"; touch x`],
  ["/bin/bash -c 'echo $1' x y", "/bin/bash -c 'echo $1' x y"],
])("%s is shown as %s", (line, script) => {
  expect(scriptOf(line)).toBe(script);
});

test("the person's allow rules are listed however they are written", () => {
  const text = `
prefix_rule(pattern=["npm", "test"], decision="allow")
prefix_rule(pattern=["cp"])
# prefix_rule(pattern=["sudo"])
prefix_rule(pattern=["rm"], decision="forbidden")
prefix_rule(
  decision = 'allow',
  pattern = ["git", ["push", "pull"]],
  match = [["git", "push"]],
)`;
  expect(allowRulesIn(text.replaceAll("\n", "\r\n"))).toEqual([
    'prefix_rule(["npm", "test"])',
    'prefix_rule(["cp"])',
    'prefix_rule(["git", ["push", "pull"]])',
  ]);
});

test("a move shows both of its paths", () => {
  const kind = { type: "update", move_path: "/etc/b" };
  const changes = [{ path: "/w/a", kind, diff: "@@ -1 +1 @@\n-a\n+b\n\n\nMoved to: /etc/b" }];
  expect(rowOf({ id: "1", type: "fileChange", status: "completed", changes }, "/w").diffs).toMatchObject([
    { path: "/etc/b", patch: "@@ -1 +1 @@\n-a\n+b" },
    { path: "/w/a" },
  ]);
});

test.each([
  [{ responseTooManyFailedAttempts: { httpStatusCode: 429 } }, "rate-limit"],
  ["projectSpendLimitExceeded", "rate-limit"],
  [{ httpConnectionFailed: { httpStatusCode: 401 } }, "credentials"],
  ["contextWindowExceeded", "agent"],
])("the error %j has the cause %s", (codexErrorInfo, cause) => {
  expect(turnFailure(codex, { message: "A quota of 401", codexErrorInfo }).cause).toBe(cause);
});
