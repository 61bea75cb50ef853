import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { identify, processTable } from "../system/process-table.ts";
import { Keeper } from "./client.ts";
import { Link } from "./link.ts";

const root = mkdtempSync(join(tmpdir(), "keeper-"));
const program = join(root, "keeper.mjs");
const ECHO = "process.stdin.pipe(process.stdout)";
const IDLE = "setInterval(() => {}, 1000)";
const WITH_CHILD = `console.log(require("child_process").spawn("/bin/sleep", ["600"], { detached: true, stdio: "ignore" }).pid); ${IDLE}`;

beforeAll(async () => {
  const output = { entryFileNames: "keeper.mjs" };
  const ssr = join(import.meta.dirname, "keeper.ts");
  await build({
    configFile: false,
    publicDir: false,
    logLevel: "error",
    build: { ssr, outDir: root, rolldownOptions: { output } },
  });
});
afterAll(() => rmSync(root, { recursive: true }));

const node = (script) => ({ command: process.execPath, args: ["-e", script], cwd: root, env: {} });
const eventually = (read) => expect.poll(read, { interval: 10 });
const living = (...pids) => pids.filter((pid) => identify(pid));

function dataFolder(settings = {}) {
  const folder = mkdtempSync(join(root, "d"));
  const options = { socket: join(folder, "s"), recordFolder: join(folder, "runs"), program, ...settings };
  const host = () => new Keeper(options);
  onTestFinished(() => host().endAllExcept([]));
  async function keeperPid() {
    const link = new Link(connect(options.socket));
    const { keeper } = await link.next();
    link.socket.destroy();
    return keeper.pid;
  }
  return { ...options, folder, host, keeperPid };
}

function outputOf(kept) {
  let text = "";
  kept.stdout.on("data", (bytes) => {
    text += bytes;
  });
  return () => text;
}

async function family(kept) {
  return [await kept.pid, Number(String(await once(kept.stdout, "data")))];
}

test("the next host gets the same process, its note and all that was not acknowledged", async () => {
  const { host, socket, recordFolder, keeperPid } = dataFolder();
  expect(await host().held()).toEqual([]);
  expect(existsSync(socket)).toBe(false);

  const first = host();
  const before = first.spawn("run", node(ECHO));
  before.stdin.write("one\ntwo\nhalf a li");
  await eventually(outputOf(before)).toBe("one\ntwo\n");
  expect(statSync(socket).mode & 0o777).toBe(0o600);
  before.acknowledge(4, "after one");
  first.close();

  expect(await host().held()).toEqual(["run"]);
  const after = host().attach("run");
  expect(await after.resumed).toEqual({ offset: 4, note: "after one", liveFrom: 8 });
  expect(await after.pid).toBe(await before.pid);
  after.stdin.write("thr");
  after.stdin.write("ee\n");
  await eventually(outputOf(after)).toBe("two\nthree\n");

  const keeper = await keeperPid();
  await after.end();
  expect((await after.exited).signal).toBe("SIGTERM");
  await eventually(() => living(keeper)).toEqual([]);
  expect(readdirSync(recordFolder)).toEqual([]);
});

test("a frame that is cut short never reaches the agent", async () => {
  const { host, socket } = dataFolder();
  const first = host().spawn("run", node(ECHO));
  await first.pid;
  const dying = new Link(connect(socket));
  await dying.next();
  dying.send({ type: "attach", runId: "run" });
  dying.socket.end(Buffer.from("\x01\0\0\0\x20half"));
  await dying.closed;
  const next = host().attach("run");
  next.stdin.write("whole\n");
  await eventually(outputOf(next)).toBe("whole\n");
});

test("the last words and exit code of a process wait for the next host", async () => {
  const { host } = dataFolder();
  const first = host().spawn("run", node(`console.log("bye"); console.error("why"); process.exitCode = 3`));
  first.detach();
  const pid = await first.pid;
  await eventually(() => living(pid)).toEqual([]);
  const next = host().attach("run");
  const output = outputOf(next);
  expect(await next.exited).toEqual({ code: 3, signal: null, stderr: "why\n" });
  expect(output()).toBe("bye\n");
  next.acknowledge(4, "");
  await eventually(() => host().held()).toEqual([]);
});

test("with no host the agent blocks at the bound, and an attached host gets all without acknowledging", async () => {
  const { host, folder } = dataFolder({ bufferBytes: 100_000 });
  const [go, mark] = [join(folder, "go"), join(folder, "writing")];
  const wait = `while (!fs.existsSync(${JSON.stringify(go)})) child_process.execSync("/bin/sleep 0.01")`;
  const script = `process.stdout.write("x".repeat(2e7)); fs.writeFileSync(${JSON.stringify(mark)}, ""); ${IDLE}`;
  const first = host().spawn("run", node(`${wait}; ${script}`));
  first.detach();
  // Until the keeper has seen the host go, it reads on past the bound.
  await first.closed;
  expect(await host().held()).toEqual(["run"]);
  writeFileSync(go, "");
  await eventually(() => existsSync(mark)).toBe(true);
  const next = host().attach("run");
  expect((await next.resumed).liveFrom).toBeLessThan(400_000);
  const output = outputOf(next);
  await eventually(() => output().length).toBe(2e7);
});

test("output that was still in the pipe of a blocked agent survives its exit", async () => {
  const { host } = dataFolder({ bufferBytes: 1 });
  const first = host().spawn("run", node(`for (let i = 0; i < 100; i++) fs.writeSync(1, "x".repeat(400))`));
  first.detach();
  await eventually(async () => living(await first.pid)).toEqual([]);
  const next = host().attach("run");
  const output = outputOf(next);
  await next.exited;
  expect(output().length).toBe(40_000);
});

test("a run whose unacknowledged output had to be dropped is ended, not replayed with a gap", async () => {
  const { host } = dataFolder({ attachedBufferBytes: 1000 });
  const kept = host().spawn("run", node(`console.log("x".repeat(4999)); ${IDLE}`));
  const output = outputOf(kept);
  await eventually(() => output().length).toBe(5000);
  kept.detach();
  expect(await host().held()).toEqual([]);
  await eventually(async () => living(await kept.pid)).toEqual([]);
});

test("when no host returns, the agents and the keeper end", async () => {
  const { host, keeperPid } = dataFolder({ abandonMs: 50 });
  const kept = host().spawn("run", node(WITH_CHILD));
  const pids = [...(await family(kept)), await keeperPid()];
  kept.detach();
  await eventually(() => living(...pids)).toEqual([]);
});

test("a run is ended at its deadline under a host that is attached and does nothing", async () => {
  const kept = dataFolder({ graceMs: 50 }).host().spawn("run", node(WITH_CHILD));
  const pids = await family(kept);
  kept.endAt(Date.now());
  await eventually(() => living(...pids)).toEqual([]);
});

test("a host that sees its keeper die ends the orphans", async () => {
  const { host, keeperPid } = dataFolder();
  const keeper = host();
  const kept = keeper.spawn("run", node(WITH_CHILD));
  const pids = await family(kept);
  process.kill(await keeperPid(), "SIGKILL");
  expect((await kept.exited).stderr).toContain("keeper");
  expect(living(...pids)).toEqual([]);
  expect((await keeper.spawn("next", node("")).exited).code).toBe(0);
});

test("with no host either, a killed keeper's run is ended before it sees its input close", async () => {
  const { host, keeperPid, folder, recordFolder } = dataFolder();
  const closed = join(folder, "closed");
  const onClose = `process.stdin.resume().on("end", () => require("fs").writeFileSync(${JSON.stringify(closed)}, ""))`;
  const kept = host().spawn("run", node(`${onClose}; ${WITH_CHILD}`));
  const pids = await family(kept);
  kept.detach();
  process.kill(await keeperPid(), "SIGKILL");
  await eventually(() => readdirSync(recordFolder)).toEqual([]);
  expect(living(...pids)).toEqual([]);
  expect(existsSync(closed)).toBe(false);
});

test("after host, keeper, watchdog and agent were all killed, the next host ends what is left", async () => {
  const { host, keeperPid, recordFolder } = dataFolder();
  const kept = host().spawn("run", node(WITH_CHILD));
  const [agent, child] = await family(kept);
  kept.detach();
  const keeper = await keeperPid();
  const agentAndWatchdog = processTable().filter(({ parent }) => parent === keeper);
  process.kill(keeper, "SIGSTOP");
  for (const { pid } of [...agentAndWatchdog, { pid: keeper }]) process.kill(pid, "SIGKILL");
  await eventually(() => living(agent, child)).toEqual([child]);
  await host().endAllExcept(["run"]);
  expect(living(child)).toEqual([]);
  expect(readdirSync(recordFolder)).toEqual([]);
});

test("a recorded pid is signalled only if its start time matches", async () => {
  const { host, recordFolder } = dataFolder();
  const other = spawn("/bin/sleep", ["600"]);
  onTestFinished(() => void other.kill());
  mkdirSync(recordFolder);
  const record = (start) => writeFileSync(join(recordFolder, crypto.randomUUID()), `${other.pid} ${start}`);
  record("some other time");
  await host().endAllExcept([]);
  expect(living(other.pid)).toEqual([other.pid]);
  record(identify(other.pid).start);
  await host().endAllExcept([]);
  expect(living(other.pid)).toEqual([]);
});

test("endAllExcept spares the named runs, and every run of another data folder", async () => {
  const [ours, theirs] = [dataFolder().host(), dataFolder().host()];
  const runs = [ours.spawn("a", node(IDLE)), ours.spawn("b", node(IDLE)), theirs.spawn("a", node(IDLE))];
  const pids = await Promise.all(runs.map(({ pid }) => pid));
  await ours.endAllExcept(["b"]);
  expect(living(...pids)).toEqual(pids.slice(1));
});

test("a keeper of another version is ended with its agents, not read", async () => {
  const older = join(root, "older.mjs");
  writeFileSync(older, readFileSync(program, "utf8").replace(/version: (KEEPER_VERSION|\d+)/, "version: 0"));
  const { host, socket, recordFolder } = dataFolder();
  const keeper = spawn(process.execPath, [older, JSON.stringify({ socket, recordFolder, abandonMs: 60_000 })], {
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  await once(keeper, "message");
  const link = new Link(connect(socket));
  await link.next();
  link.send({ type: "spawn", runId: "run", marker: crypto.randomUUID(), command: node(IDLE) });
  const { pid } = await link.next();
  expect(await host().held()).toEqual([]);
  await eventually(() => living(pid, keeper.pid)).toEqual([]);
});

test("a spawn that meets a keeper on its way out still starts", async () => {
  const keeper = dataFolder().host();
  for (let round = 0; round < 15; round++) {
    const kept = keeper.spawn(`run ${round}`, { ...node(""), command: "/bin/sh", args: ["-c", "exit 7"] });
    expect(await kept.exited).toMatchObject({ code: 7 });
    if (round % 2) await kept.end();
  }
});

test("failures to start or attach say why", async () => {
  const keeper = dataFolder().host();
  expect((await keeper.attach("gone").exited).stderr).toBe("No keeper runs.");
  const missing = keeper.spawn("run", { ...node(""), command: "/no/such/agent" });
  expect(await missing.pid).toBeNull();
  expect((await missing.exited).stderr).toContain("ENOENT");
  const broken = dataFolder({ program: join(root, "absent.js") }).host();
  expect((await broken.spawn("run", node("")).exited).stderr).toContain("absent.js exited at once");
});

test("the keeper replies to a marked request that its host is too slow for or leaves behind", async () => {
  const { host } = dataFolder();
  const rule = { request: "^ask (\\w+)", reply: "go $1", patienceMs: 600_000 };
  const first = host();
  const before = first.spawn("run", node(ECHO));
  const output = outputOf(before);
  before.standIn({ ...rule, patienceMs: 1 });
  before.stdin.write("ask slow\n");
  await eventually(output).toBe("ask slow\ngo slow\n");
  before.standIn(rule);
  before.stdin.write(`ask answered ${"x".repeat(200_000)}\ndon't ask this\nask left\n`);
  await eventually(output).toMatch(/left\n$/);
  before.stdin.write("done answered\n");
  await eventually(output).toMatch(/done answered\n$/);
  before.acknowledge(output().length, "");
  first.close();
  await eventually(outputOf(host().attach("run"))).toBe("go left\n");
});
