import { spawn } from "node:child_process";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { findProgram } from "../../scripts/programs.mjs";
import { REINS } from "../support/cli.ts";
import { reservePort } from "../support/ports.ts";

/** Starts the built `reins relay`, on a free loopback port unless `args` name one. */
export async function spawnRelay(args: string[] = [], { env = {}, program = REINS } = {}) {
  const child = spawn(process.execPath, [program, "relay", "--json", "--port", "0", ...args], { env });
  const line = await readyLine(child, /^{/);
  return { url: JSON.parse(line).url as string, ...handle(child) };
}

export async function spawnRedis(port?: number) {
  port ??= await reservePort();
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", "--dir", tmpdir()];
  const child = spawn(findProgram("redis-server"), args, { env: {} });
  await readyLine(child, /Ready to accept/);
  return { port, url: `redis://127.0.0.1:${port}`, ...handle(child) };
}

function handle(child) {
  const exited = once(child, "exit").then(([code]) => code);
  return { child, exited, kill: () => child.kill("SIGKILL") && exited };
}

function readyLine(child, pattern: RegExp): Promise<string> {
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  return new Promise((resolve, reject) => {
    createInterface(child.stdout).on("line", (line) => pattern.test(line) && resolve(line));
    child.on("error", reject).on("close", (code) => reject(new Error(`It exited with ${code}: ${output}`)));
  });
}
