// Takes the place of the Claude Code binary. With no tape yet, it runs the real one and records what that says.
// With one, it says the same again, as often and at such a size as the prompt asks: see `Play` in replay.ts.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as delay } from "node:timers/promises";

const { BENCH_CLAUDE, BENCH_RECORDING, BENCH_TAPE } = process.env;

if (existsSync(BENCH_TAPE)) replay(JSON.parse(readFileSync(BENCH_TAPE, "utf8")));
else record();

function record() {
  const claude = spawn(BENCH_CLAUDE, process.argv.slice(2), { stdio: ["pipe", "pipe", "inherit"] });
  for (const [side, from, to] of [
    ["host", process.stdin, claude.stdin],
    ["agent", claude.stdout, process.stdout],
  ]) {
    createInterface(from).on("line", (line) => {
      appendFileSync(BENCH_RECORDING, `{"${side}":${line}}\n`);
      to.write(`${line}\n`);
    });
  }
  claude.on("exit", (code) => process.exit(code ?? 1));
}

function replay({ replies, turns, words, code }) {
  let answered = () => {};
  let serial = 0;
  /** The context grows with each result, as a real model reports it. */
  let tokens = 0;
  let nextWord = process.pid;
  const prose = (count) => Array.from({ length: count }, () => `${words[nextWord++ % words.length]} `).join("");
  /** From a place of its own, so that no two results are the same. Escaped for a JSON string. */
  function source(bytes) {
    const start = Math.floor(Math.random() * code.length);
    const text = code.slice(start, start + bytes).padEnd(bytes, code);
    return JSON.stringify(text).slice(1, -1);
  }
  const say = (line) => process.stdout.write(`${line}\n`) || once(process.stdout, "drain");

  async function play(promptId, { turn, rounds = 1, pieces = 1, outputBytes = 10, pauseMs = 0 }) {
    const { opening, round, closing } = turns[turn];
    for (const lines of [opening, ...Array(rounds).fill(round), closing]) {
      const [suffix, output] = [`_${serial++}`, source(outputBytes)];
      let text = "";
      tokens += Math.ceil(outputBytes / 4);
      for (const recorded of lines) {
        const line = recorded
          .replaceAll("PROMPT_ID", promptId)
          .replaceAll("_SERIAL", suffix)
          .replace(/(?<="input_tokens":)\d+/, tokens);
        const isPiece = lines === round && /"(text|thinking)_delta"/.test(line);
        for (let count = 0; isPiece && count < pieces; count++) {
          const piece = prose(3);
          text += piece;
          await say(line.replace("THE_TEXT", piece));
          if (pauseMs) await delay(pauseMs);
        }
        if (!isPiece) await say(line.replaceAll("THE_TEXT", text).replaceAll("THE_OUTPUT", () => output));
        if (line.includes('"can_use_tool"')) await new Promise((resolve) => (answered = resolve));
      }
    }
  }

  createInterface(process.stdin).on("line", (line) => {
    const { type, request_id, request, uuid, message } = JSON.parse(line);
    if (type === "control_response") answered();
    if (type === "user") play(uuid, JSON.parse(message.content.at(-1).text ?? message.content));
    if (type !== "control_request") return;
    const response = { subtype: "success", ...replies[request.subtype], request_id };
    say(JSON.stringify({ type: "control_response", response }));
  });
}
