// A keystroke's echo beside a bare WebSocket-to-pty server's, and answers while `yes` floods a shell.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { WebSocket } from "ws";
import { ShellLink } from "../../src/client/shell-link.ts";
import { pairDevice } from "../../tests/support/devices.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { median, percentile, timed } from "../support/timing.ts";
import { usageOf } from "../support/usage.ts";

const KEYS = 2_000;
const ANSWERS = 200;

const BARE_SERVER = `
  const server = new (require("ws").WebSocketServer)({ host: "127.0.0.1", port: 0 }, () => console.log(server.address().port));
  server.on("connection", (socket) => {
    const pty = require("@lydell/node-pty").spawn("/bin/cat", [], {});
    pty.onData((text) => socket.send(text));
    socket.on("message", (key) => pty.write(key.toString()));
  });`;

export async function measure(bench: Bench) {
  const world = await openWorld(bench, { env: { SHELL: "/bin/sh" } });
  const chat = await world.newChat({ mode: "ask" });
  const device = await pairDevice(world);
  const { id } = await device.call("shell/open", { chat: chat.id });
  let latest = "";
  let onShow = () => {};
  const link = new ShellLink(device, id, {
    room: () => ({ cols: 120, rows: 40 }),
    drawn: async () => {},
    show(message) {
      latest = (latest + (message.type === "size" ? "" : message.text)).slice(-200);
      onShow();
    },
  });
  link.ended.catch(() => {});
  bench.atEnd(() => link.close());
  const shows = (pattern: RegExp) =>
    new Promise<void>((resolve) => {
      onShow = () => pattern.test(latest) && resolve();
    });
  const type = (keys: string, pattern: RegExp) => {
    latest = "";
    link.type(keys);
    return shows(pattern);
  };

  await type("echo runner=$PPID.; cat\r", /runner=\d+\./);
  const runner = Number(/runner=(\d+)/.exec(latest)[1]);
  const bare = await bareServer(bench);
  const [ours, theirs] = [[], []];
  while (ours.length < KEYS) {
    // A letter and its erasure, so that the line never fills.
    const key = ours.length % 2 ? "\x7f" : "x";
    ours.push(await timed(() => type(key, /./s)));
    theirs.push(await timed(() => Promise.all([once(bare, "message"), bare.send(key)])));
    await delay(2);
  }
  const baseline = { what: "a bare server", value: percentile(theirs, 0.95) };
  const echo = { what: "A keystroke's echo, 95th percentile", value: percentile(ours, 0.95), unit: "ms" };
  bench.report({ ...echo, baseline, atMost: Number((baseline.value + 3).toFixed(2)) });

  await type("\x03", /[$#] $/);
  await type("yes\r", /y\r\ny/);
  const memory = () => usageOf(world.host.pid).megabytes + usageOf(runner).megabytes;
  const [answers, sizes] = [[], []];
  await device.call("chat/send", {
    chat: chat.id,
    prompt: Array.from({ length: ANSWERS }, (_, index) => `run touch ${index}`).join(" ;; "),
  });
  while (answers.length < ANSWERS) {
    await chat.request();
    answers.push(await timed(() => device.call("chat/answer", { chat: chat.id, answer: { type: "allow" } })));
    sizes.push(memory());
  }
  const third = Math.floor(ANSWERS / 3);
  bench.report({ what: "An answer during `yes`", value: median(answers), unit: "ms" });
  bench.report({ what: "The same, 99th percentile", value: percentile(answers, 0.99), unit: "ms", atMost: 50 });
  bench.report({
    what: "Memory of host and shell, last third",
    value: median(sizes.slice(-third)),
    unit: "MB",
    baseline: { what: "the first third", value: median(sizes.slice(0, third)) },
    atMostTimes: 1.1,
  });
  bench.report({ what: "Ctrl+C, until the prompt", value: await timed(() => type("\x03", /[$#] /)), unit: "ms" });
}

async function bareServer(bench: Bench) {
  const child = spawn(process.execPath, ["-e", BARE_SERVER], { cwd: import.meta.dirname });
  bench.atEnd(() => child.kill("SIGKILL"));
  const socket = new WebSocket(`ws://127.0.0.1:${Number((await once(child.stdout, "data"))[0])}`);
  await once(socket, "open");
  bench.atEnd(() => socket.terminate());
  return socket;
}
