// What one relay node costs: memory for idle hosts and calls, added delay, and throughput. All on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { findProgram } from "../../scripts/programs.mjs";
import { spawnRedis, spawnRelay } from "../../tests/relay/processes.ts";
import { call, metricsOf, register, socketTo } from "../../tests/relay/stand-ins.ts";
import type { Bench } from "../support/bench.ts";
import { median } from "../support/timing.ts";

const HOSTS = 5_000;
const CALLS = 1_000;
const ROUND_TRIPS = 3_000;
/** One of the relay's rounds of pings. */
const IDLE_SECONDS = 20;

const ECHO_SERVER = `
  const server = new (require("ws").WebSocketServer)({ host: "127.0.0.1", port: 0 }, () => console.log(server.address().port));
  server.on("connection", (socket) => socket.on("message", (frame) => socket.send(frame)));`;

export async function measure(bench: Bench) {
  const report = (what: string, value: number, unit: string, atMost?: number) =>
    bench.report({ what, value, unit, atMost });
  const own = async (starting) => {
    const started = await starting;
    bench.atEnd(started.kill);
    return started.url;
  };

  const url = await own(spawnRelay(["--max-rate", "1000000"]));
  const empty = await usage(url);
  report("Memory with no host", empty.megabytes, "MB");

  const hosts = await inBatches(HOSTS, () => register(url));
  const registered = await usage(url);
  await delay(IDLE_SECONDS * 1000);
  const idle = await usage(url);
  if (idle.hosts !== HOSTS) throw new Error(`Only ${idle.hosts} hosts are registered. Is \`ulimit -n\` high enough?`);
  report(`Memory with ${HOSTS} idle hosts`, Math.max(registered.megabytes, idle.megabytes), "MB", 300);
  report("Processor, for those hosts", ((idle.cpu - registered.cpu) / IDLE_SECONDS) * 100, "% of a core");
  report("Processor, for a registration", ((registered.cpu - empty.cpu) / HOSTS) * 1000, "ms");
  await reportDelay(bench, "one node", await echoing(call(hosts[0], url)), 2);

  const calls = await inBatches(CALLS, (index) => echoing(call(hosts[index], url)));
  const busy = await usage(url);
  report(`Memory with ${CALLS} devices more`, busy.megabytes, "MB");
  await Promise.all(calls.map((device) => roundTrips(device, 20)));
  report("Processor, for a small frame", (((await usage(url)).cpu - busy.cpu) / (CALLS * 20 * 2)) * 1e6, "µs");
  report("Throughput of one call", await throughput(await call(hosts[0], url)), "MB/s");

  if (!findProgram("redis-server"))
    return console.error("  Two nodes were not measured: redis-server is not installed.");
  const redis = await own(spawnRedis());
  const node = () => own(spawnRelay(["--redis", redis, "--max-rate", "1000000"]));
  const [a, b] = [await node(), await node()];
  const host = await register(a);
  await reportDelay(bench, "two nodes", await echoing(call(host, b, a)));
  report("Throughput across two nodes", await throughput(await call(host, b, a)), "MB/s");
}

async function usage(relay) {
  const { hosts, process_resident_memory_bytes: bytes, process_cpu_seconds_total: cpu } = await metricsOf(relay);
  return { hosts, megabytes: bytes / 1e6, cpu };
}

async function inBatches(count, make) {
  const made = [];
  while (made.length < count) {
    const length = Math.min(100, count - made.length);
    made.push(...(await Promise.all(Array.from({ length }, (_, index) => make(made.length + index)))));
  }
  return made;
}

async function echoing(calling) {
  const { device, answered } = await calling;
  answered.on("message", (frame) => answered.send(frame));
  return device;
}

/** Takes turns with a direct socket to another process, so that both meet the same load. */
async function reportDelay(bench: Bench, name: string, device, atMost?: number) {
  const child = spawn(process.execPath, ["-e", ECHO_SERVER], { cwd: import.meta.dirname });
  bench.atEnd(() => child.kill("SIGKILL"));
  const direct = socketTo(`http://127.0.0.1:${Number((await once(child.stdout, "data"))[0])}`, "/");
  await once(direct, "open");
  const [through, straight] = [[], []];
  while (through.length < ROUND_TRIPS) {
    through.push(...(await roundTrips(device, 100)));
    straight.push(...(await roundTrips(direct, 100)));
  }
  const value = median(through) - median(straight);
  bench.report({ what: `Added to a round trip, ${name}`, value, unit: "ms", atMost });
}

async function roundTrips(socket, count) {
  const times = [];
  while (times.length < count) {
    const start = performance.now();
    socket.send(Buffer.alloc(200));
    await once(socket, "message");
    times.push(performance.now() - start);
  }
  return times;
}

async function throughput({ device, answered }) {
  const frame = Buffer.alloc(16_000);
  const count = 6_000;
  let received = 0;
  const start = performance.now();
  const done = new Promise((resolve) => device.on("message", () => ++received === count && resolve()));
  for (let sent = 0; sent < count; sent++) answered.send(frame);
  await done;
  return (count * frame.length) / 1e3 / (performance.now() - start);
}
