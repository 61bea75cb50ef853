import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packages } from "../../../package-lock.json";
import { isRunning } from "../../../src/system/process-table.ts";
import { REINS } from "../../support/cli.ts";
import { Desk } from "../../support/desk.ts";
import { reservePort } from "../../support/ports.ts";
import { ownWorld } from "../../support/world.ts";
import { drivenChat, trustedFolder, typeTurn } from "../terminal/rig.ts";

const CHECKOUT = join(REINS, "../../..");

/** Installs Reins and Node in `root`, where a test can remove them. */
function install(root: string) {
  for (const folder of ["dist/node", "dist/web"])
    cpSync(join(CHECKOUT, folder), join(root, folder), { recursive: true });
  for (const [path, { dev, peer }] of Object.entries(packages)) {
    if (!path || dev || peer || !existsSync(join(CHECKOUT, path))) continue;
    cpSync(join(CHECKOUT, path), join(root, path), { recursive: true });
  }
  mkdirSync(join(root, "bin"));
  copyFileSync(process.execPath, join(root, "bin/node"));
  return { node: join(root, "bin/node"), program: join(root, "dist/node/reins.js") };
}

test("a host, its agents and `reins claude` go on working after Reins and Node were removed", async () => {
  const world = await ownWorld({ host: false });
  const root = join(world.root, "installation");
  const { node, program } = install(root);
  const flags = ["--port", String(await reservePort()), "--detach", "--no-open", "--json"];
  world.host = JSON.parse(execFileSync(node, [program, "start", ...flags], { env: world.env, encoding: "utf8" }));
  world.client = await world.connect();
  expect((await world.reins("status", "--json")).json.restartDue).toBe(false);
  const cwd = await trustedFolder(world, {});
  const terminal = new Desk(node, [program, "claude"], { env: world.env, cwd });
  await terminal.ready();

  rmSync(root, { recursive: true });

  // The keeper, the SDK, its binary and the hooks are all first needed here.
  const chat = await world.newChat({ mode: "edits" });
  await chat.turn("write new.txt first");
  expect((await world.reins("diff", chat.id)).stdout).toContain("+first");
  expect((await world.reins("doctor", "--json")).stdout).toContain("Claude");
  expect(await (await fetch(world.host.url)).text()).toContain("<script");
  await typeTurn(terminal, await drivenChat(world, cwd), "still here");
  expect((await world.reins("status")).stdout).toContain("A restart is due");

  // The new host takes over the agent, whose hooks still name the Node that is gone.
  const { agentPid } = await chat.state();
  expect((await world.reins("restart")).code).toBe(0);
  expect((await world.reins("status", "--json")).json.restartDue).toBe(false);
  world.client = await world.connect();
  await chat.turn("write other.txt second");
  expect((await chat.state()).agentPid).toBe(agentPid);
  expect((await world.reins("diff", chat.id)).stdout).toContain("+second");

  const releases = () => readdirSync(world.paths.releases).filter((name) => !name.includes("."));
  expect(releases()).toHaveLength(2);
  process.kill(terminal.pid);
  await expect.poll(() => isRunning(terminal.pid)).toBe(false);
  await world.stopAndStartHost();
  expect(releases()).toHaveLength(1);
});
