import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { claudeBinary } from "../../src/agents/claude/binary.ts";
import type { World } from "../../tests/support/world.ts";
import { type Bench, openWorld } from "./bench.ts";
import { conversation } from "./seed.ts";

const ROOT = join(import.meta.dirname, "../..");

/** What is recorded. In each, the model says something and makes one call, which is the round that a play repeats. */
const TURNS = { reads: "say THE_TEXT ;; read output.txt ;; say Done.", asks: "run touch made.txt ;; say Done." };

export type Play = {
  turn: keyof typeof TURNS;
  rounds?: number;
  /** The deltas of each round's text, three words each and `pauseMs` apart. */
  pieces?: number;
  pauseMs?: number;
  /** The size of each call's result, which is source code. */
  outputBytes?: number;
};

/**
 * A world whose agents replay what the real Claude Code has just said in it, since two cores can't run fifty of those.
 * All else is the built product: the SDK, the keeper, the translation, the journal and the doors.
 */
export async function openReplayWorld(bench: Bench) {
  const world = await openWorld(bench, { host: false });
  const files = { BENCH_RECORDING: join(world.root, "recording.jsonl"), BENCH_TAPE: join(world.root, "tape.json") };
  const env = { ...world.env, ...files, BENCH_CLAUDE: claudeBinary() };
  const start = [installWithPlayer(world), "start", "--port", "0", "--detach", "--no-open", "--json"];
  world.host = JSON.parse(execFileSync(process.execPath, start, { env, encoding: "utf8" }));
  world.client = await world.connect();

  const cwd = await world.repository({ "output.txt": "THE_OUTPUT" });
  const chat = await world.newChat({ cwd });
  await chat.turn(TURNS.reads);
  await chat.send(TURNS.asks);
  await chat.allow();
  await chat.idle();
  await world.client.call("chat/sleep", { chat: chat.id });
  writeFileSync(files.BENCH_TAPE, JSON.stringify(tapeOf(readFileSync(files.BENCH_RECORDING, "utf8"))));

  /** A new chat whose agent has started, and a way to have it play. */
  async function newPlayer() {
    const chat = await world.newChat({ cwd });
    const play = (wanted: Play) => chat.send(JSON.stringify(wanted));
    await play({ turn: "reads" });
    await chat.idle();
    return Object.assign(chat, { play });
  }
  return { world, newPlayer };
}

/** A copy of the build, beside which the SDK finds the player as its binary. */
function installWithPlayer(world: World) {
  const root = join(world.root, "installation");
  for (const name of ["dist/node", "dist/web", "node_modules/@anthropic-ai/claude-agent-sdk"]) {
    cpSync(join(ROOT, name), join(root, name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules/@photostructure"), join(root, "node_modules/@photostructure"));
  const folder = join(root, "node_modules/@anthropic-ai", basename(dirname(claudeBinary())));
  mkdirSync(folder);
  // A pinned release takes only the folders that are packages.
  writeFileSync(join(folder, "package.json"), "{}");
  const player = JSON.stringify(join(import.meta.dirname, "player.mjs"));
  writeFileSync(join(folder, "claude"), `#!/usr/bin/env node\nimport(${player});`, { mode: 0o755 });
  return join(root, "dist/node/reins.js");
}

function tapeOf(recording: string) {
  const replies = {};
  const asked = new Map();
  const said: { promptId: string; lines: string[] }[] = [];
  for (const entry of recording.trim().split("\n")) {
    const { host, agent } = JSON.parse(entry);
    if (host?.type === "control_request") asked.set(host.request_id, host.request.subtype);
    if (host?.type === "user") said.push({ promptId: host.uuid, lines: [] });
    if (agent?.type === "control_response") replies[asked.get(agent.response.request_id)] = agent.response;
    // The stand-in runs no call, so it announces none.
    else if (agent && agent.request?.subtype !== "hook_callback") said.at(-1)?.lines.push(JSON.stringify(agent));
  }
  const turns = said.map(({ promptId, lines: recorded }, index) => {
    const lines = recorded.map((line) =>
      line.replaceAll(promptId, "PROMPT_ID").replace(/(?<=")(msg|toolu)_\w+|(?<="request_id":")[\w-]+/g, "$&_SERIAL"),
    );
    const [first, second] = lines.flatMap((line, at) => (line.includes('"message_start"') ? [at] : []));
    const parts = { opening: lines.slice(0, first), round: lines.slice(first, second), closing: lines.slice(second) };
    return [Object.keys(TURNS)[index], parts];
  });
  const words = [...conversation(5_000)].flatMap(({ text }) => text.match(/[a-z]+/g));
  return { replies, turns: Object.fromEntries(turns), words, code: ownSource() };
}

/** Real code has many more distinct trigrams than made-up words, and so costs the search index more. */
function ownSource() {
  const files = readdirSync(join(ROOT, "src"), { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  return files.map((name) => readFileSync(join(ROOT, "src", name), "utf8").replace(/[^\n -~]/g, "")).join("");
}
