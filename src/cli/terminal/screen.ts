import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { constants } from "node:os";
import type { TerminalUi } from "../../agents/terminal.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { findProgram, withoutShim } from "../../system/programs.ts";

const EXIT_MS = 4_000;
/** Leaves the alternate screen, shows the cursor, and turns off mouse, focus, paste and extended-key reports. */
const PLAIN_SCREEN =
  "\x1b[?1049l\x1b[?25h\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?1004l\x1b[?2004l\x1b[<u\x1b[>4m";

/** `code` is as a shell reports it. `wasAsked` is set if this command was itself told to end. */
type Exit = { code: number; killed: boolean; wasAsked: boolean };

export type OnScreen = { pid: number | undefined; exited: Promise<Exit>; end(): void };

/** Runs a program on this command's own terminal. Nothing here reads a key meanwhile, so each reaches it once. */
export function runOnScreen({ env, ...given }: Omit<TerminalUi, "observer">, cwd: string): OnScreen {
  const { command, args } = withoutShim(given);
  const settings = process.stdin.isTTY && process.stdout.isTTY ? stty("-g") : undefined;
  const child = spawn(command, args, { cwd, env, stdio: "inherit" });
  let wasAsked = false;
  const passOn = (signal: NodeJS.Signals) => {
    wasAsked = true;
    end(child, signal);
  };
  // The terminal sends these two to the program itself.
  const ignore = () => {};
  const listeners = Object.entries({ SIGHUP: passOn, SIGTERM: passOn, SIGINT: ignore, SIGQUIT: ignore });
  for (const [signal, listener] of listeners) process.on(signal, listener);

  const exited = new Promise<Exit>((resolve, reject) => {
    child.once("error", (error) => reject(new Refusal("unavailable", `${command} did not start: ${messageOf(error)}`)));
    child.once("exit", (code, signal) => {
      if (signal && settings) {
        stty(settings);
        process.stdout.write(PLAIN_SCREEN);
      }
      resolve({ code: code ?? 128 + constants.signals[signal ?? "SIGKILL"], killed: signal !== null, wasAsked });
    });
  }).finally(() => {
    // A closing terminal hangs up more than once, and the host has yet to hear how the program ended.
    if (!wasAsked) for (const [signal, listener] of listeners) process.off(signal, listener);
  });
  return { pid: child.pid, exited, end: () => end(child, "SIGTERM") };
}

function end(child: ChildProcess, signal: NodeJS.Signals): void {
  if (child.killed || !child.kill(signal)) return;
  const timer = setTimeout(() => child.kill("SIGKILL"), EXIT_MS);
  child.once("exit", () => clearTimeout(timer));
}

function stty(argument: string): string | undefined {
  const program = findProgram("stty");
  return (
    program && spawnSync(program, [argument], { stdio: ["inherit", "pipe", "ignore"], encoding: "utf8" }).stdout?.trim()
  );
}
