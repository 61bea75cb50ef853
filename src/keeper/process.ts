import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { PassThrough, type Readable, type Writable } from "node:stream";
import { messageOf } from "../protocol/refusal.ts";
import { MARKER_VARIABLE, TERMINAL_TOKEN_VARIABLE } from "../system/marker.ts";
import { identify } from "../system/process-table.ts";
import { withoutShim } from "../system/programs.ts";
import { SYSTEM } from "../system/traits.ts";
import { endWindowsTree } from "../system/windows.ts";
import { endTree, type RunIdentifiers } from "./tree.ts";

export type SpawnCommand = { command: string; args: string[]; cwd: string; env: Record<string, string | undefined> };

/** `stderr` is the end of its standard error, or why it could not start. */
export type Exit = { code: number | null; signal: string | null; stderr: string };

/** The host owns the process, so that an agent need not know who holds its pipes. */
export interface AgentProcess {
  readonly stdin: Writable;
  readonly stdout: Readable;
  /** This is `null` if the process could not start. */
  readonly pid: Promise<number | null>;
  /** This never rejects. */
  readonly exited: Promise<Exit>;
  /** Ends the whole process tree. */
  end(): Promise<void>;
}

export type TracedProcess = AgentProcess & { readonly trace: RunIdentifiers; hasExited(): boolean };

const STDERR_CHARS = 8_000;
/** A child that inherited the pipes can hold them open long after the agent is gone. */
const DRAIN_MS = 500;

/** Starts an agent in a session of its own. A failure to start shows in `exited`, and never throws. */
export function spawnAgent(command: SpawnCommand, marker: string = randomUUID()): TracedProcess {
  try {
    return start(command, marker);
  } catch (error) {
    return {
      stdin: new PassThrough(),
      stdout: new PassThrough().end(),
      pid: Promise.resolve(null),
      exited: Promise.resolve(failure(messageOf(error))),
      end: async () => {},
      trace: { marker },
      hasExited: () => true,
    };
  }
}

export function failure(reason: string): Exit {
  return { code: null, signal: null, stderr: reason };
}

/** Returns why a runner crashed, on a full disk for instance. One that was ended says nothing. */
export function crashOf({ signal, stderr }: Exit): string | undefined {
  return signal ? undefined : (/^\w*Error\b.*/m.exec(stderr)?.[0] ?? stderr.trim()) || undefined;
}

function start({ cwd, env, ...given }: SpawnCommand, marker: string): TracedProcess {
  const { command, args } = withoutShim(given);
  // A host that was started from a terminal UI's shell must not pass that UI's token on.
  const marked = { ...env, [MARKER_VARIABLE]: marker, [TERMINAL_TOKEN_VARIABLE]: undefined };
  const child = spawn(command, args, { cwd, env: marked, detached: SYSTEM.hasSessions, windowsHide: true });
  const { pid } = child;
  const trace = { marker, leader: pid === undefined ? undefined : identify(pid) };
  let stderr = "";
  let ending: Promise<void> | undefined;

  const exited = new Promise<Exit>((resolve) => {
    child.on("error", (error) => resolve(failure(error.message)));
    child.once("exit", async (code, signal) => {
      // The tree is ended now, while the pid can't yet belong to anything else.
      ending ??= SYSTEM.hasSessions ? endTree(trace, pid) : Promise.resolve();
      await once(child, "close", { signal: AbortSignal.timeout(DRAIN_MS) }).catch(() => {});
      // On a busy machine the time can be up before the pipes were read even once.
      setImmediate(() => resolve({ code, signal, stderr }));
    });
  });
  child.stderr.setEncoding("utf8").on("data", (text: string) => {
    stderr = (stderr + text).slice(-STDERR_CHARS);
  });
  // A write to a dead process fails, which `exited` already reports.
  child.stdin.on("error", () => {});

  async function end(): Promise<void> {
    if (pid === undefined) return;
    ending ??= SYSTEM.hasSessions ? endTree(trace, pid) : endWindowsTree(child);
    await ending;
  }

  const hasExited = () => child.exitCode !== null || child.signalCode !== null;
  return { stdin: child.stdin, stdout: child.stdout, pid: Promise.resolve(pid ?? null), exited, end, trace, hasExited };
}
