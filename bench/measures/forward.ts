// A download through `reins forward --host`, against the channel's cipher alone, and how long a call waits meanwhile.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { FRAME_BYTES } from "../../src/channel/frames.ts";
import { primitives } from "../../src/channel/primitives.node.ts";
import { readAll } from "../../src/protocol/stream.ts";
import { REINS } from "../../tests/support/cli.ts";
import { pairDevice } from "../../tests/support/devices.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { inTurns, percentile, timed } from "../support/timing.ts";

const MEGABYTES = 64;

export async function measure(bench: Bench) {
  const [world, laptop] = [await openWorld(bench), await openWorld(bench, { host: false })];
  const chat = await world.newChat();
  const content = Buffer.alloc(MEGABYTES * 1e6, "reins");
  // A stream that is closed once it has been read resets the server's connection.
  const server = createServer((socket) => socket.on("error", () => {}).end(content));
  await once(server.listen(0, "127.0.0.1"), "listening");
  bench.atEnd(() => server.close());
  const { port } = server.address();

  await laptop.reins("connect", (await world.client.call("host/pair", {})).link, "--name", "desk");
  const args = [REINS, "forward", chat.id, String(port), "--local", "0", "--host", "desk", "--json"];
  const forward = spawn(process.execPath, args, { env: laptop.env, stdio: ["ignore", "pipe", "inherit"] });
  bench.atEnd(() => forward.kill("SIGKILL"));
  const local = JSON.parse((await once(forward.stdout, "data"))[0]).port;

  const { forwarded, cipher } = await inTurns(5, {
    forwarded: () => timed(() => fetchAll(local)),
    cipher: () => timed(() => sealAndOpen(content)),
  });
  const baseline = { what: "encrypting and decrypting them", value: cipher };
  bench.report({ what: `${MEGABYTES} MB through a forward`, value: forwarded, unit: "ms", baseline, atMostTimes: 2 });

  const device = await pairDevice(world);
  const times = [];
  while (times.length < 200) {
    const { stream } = await device.open("forward/connect", { port });
    const reading = readAll(stream);
    while (!stream.isComplete) times.push(await timed(() => device.call("host/ping", {})));
    await reading;
  }
  bench.report({ what: "A call beside it, 99th percentile", value: percentile(times, 0.99), unit: "ms", atMost: 50 });
}

async function fetchAll(port: number) {
  // This reader shares the processors with what is measured, so it allocates nothing.
  const socket = connect({ port, host: "127.0.0.1", onread: { buffer: Buffer.alloc(2 ** 20), callback: () => true } });
  await once(socket, "end");
  if (socket.bytesRead !== MEGABYTES * 1e6) throw new Error(`Only ${socket.bytesRead} bytes came through.`);
}

function sealAndOpen(content: Buffer) {
  const [key, nonce] = [randomBytes(32), randomBytes(12)];
  for (let offset = 0; offset < content.length; offset += FRAME_BYTES) {
    primitives.decrypt(key, nonce, primitives.encrypt(key, nonce, content.subarray(offset, offset + FRAME_BYTES)));
  }
}
