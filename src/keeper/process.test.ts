import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { OUTSIDE_ANY_RUN } from "../system/marker.ts";
import { spawnAgent } from "./process.ts";

const node = (script) => spawnAgent({ command: process.execPath, args: ["-e", script], cwd: tmpdir(), env: {} });

function isRunning(pid) {
  const table = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
  return new RegExp(`^\\s*${pid}\\s+[^Z\\s]`, "m").test(table);
}

test("end() reaches a child that has its own group and ignores SIGTERM", async () => {
  const stubborn = `process.on("SIGTERM", () => {}); console.log(process.pid); setInterval(() => {}, 1000)`;
  const agent = node(
    `require("child_process").spawn(process.execPath, ["-e", ${JSON.stringify(stubborn)}], { detached: true, stdio: "inherit" })`,
  );
  const child = Number(String(await once(agent.stdout, "data")));
  expect(isRunning(child)).toBe(true);
  await agent.end();
  expect([await agent.pid, child].filter(isRunning)).toEqual([]);
  expect((await agent.exited).signal).toBe("SIGTERM");
});

test("only the end of standard error is kept", async () => {
  const { code, stderr } = await node(`console.error("x".repeat(100000) + "last"); process.exitCode = 3`).exited;
  expect(code).toBe(3);
  expect(stderr).toMatch(/^x{1000,8000}last\n$/);
});

test.each([
  ["/no/such/agent", "ENOENT"],
  ["bad\0name", "null bytes"],
])("a command that can't start says why: %j", async (command, reason) => {
  const agent = spawnAgent({ command, args: [], cwd: tmpdir(), env: {} });
  expect(await agent.pid).toBeNull();
  expect((await agent.exited).stderr).toContain(reason);
  await agent.end();
});

const IDLE = "setInterval(() => {}, 1000)";

/** The child speaks for itself: until its program has begun, its environment reads as empty. */
const sleeper = (options) =>
  `require("child_process").spawn(process.execPath, ["-e", "console.log(process.pid); ${IDLE}"], { stdio: "inherit", ...${options} }); ${IDLE}`;

test.each([
  ["a session of its own", "{ detached: true }"],
  ["an empty environment", "{ env: {} }"],
])("a child with %s is ended after the agent was killed", async (_, options) => {
  const agent = node(sleeper(options));
  const child = Number(String(await once(agent.stdout, "data")));
  process.kill(await agent.pid, "SIGKILL");
  await agent.exited;
  await agent.end();
  expect(isRunning(child)).toBe(false);
});

test("a host or keeper that an agent's command started is spared", async () => {
  const agent = node(sleeper(JSON.stringify({ detached: true, env: OUTSIDE_ANY_RUN })));
  const host = Number(String(await once(agent.stdout, "data")));
  await agent.end();
  expect(isRunning(host)).toBe(true);
  process.kill(host);
});
