import { spawn } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { REINS } from "../support/cli.ts";
import { until } from "../support/until.ts";
import type { World } from "../support/world.ts";

type Process = { pid: number; parent: number; started: string };

/** Tracks the processes of one world. Only a host that it started, or a descendant of one, is ever signalled. */
export class ProcessTracker {
  /** Holds the output of hosts that exited by themselves. */
  readonly crashes: string[] = [];
  readonly #world: World;
  /** Start times are kept by pid, since a pid may be used again. */
  readonly #recorded = new Map<number, string>();
  #host: number;

  constructor(world: World) {
    this.#world = world;
  }

  startHost() {
    const { env, root } = this.#world;
    const host = spawn(process.execPath, [REINS, "serve", "--port=0"], { env, cwd: root, detached: true });
    let stderr = "";
    host.stderr.on("data", (text) => {
      stderr += text;
    });
    host.on("close", (code, signal) => code !== 0 && signal !== "SIGKILL" && this.crashes.push(stderr));
    this.#host = host.pid;
    this.#recorded.set(host.pid, readProcess(host.pid)[0].started);
  }

  all() {
    const table = pids().flatMap(readProcess);
    const own = new Set(table.filter(({ pid, started }) => this.#recorded.get(pid) === started));
    for (const member of own) {
      this.#recorded.set(member.pid, member.started);
      for (const each of table) if (each.parent === member.pid) own.add(each);
    }
    return [...own];
  }

  /** A git command that is killed leaves its locks behind, whoever ran it. So git is left to finish. */
  allButGit() {
    return this.all().filter(({ pid }) => !/^[^\0]*\bgit\0/.test(commandLine(pid)));
  }

  hosts() {
    return this.all().filter(({ pid }) => pid === this.#host);
  }

  keepers() {
    return this.all().filter(({ pid }) => /keeper\.js\0[^\0]+\0$/.test(commandLine(pid)));
  }

  agents() {
    const keepers = this.keepers().map(({ pid }) => pid);
    return this.all().filter(
      ({ pid, parent }) => keepers.includes(parent) && /stream-json|app-server/.test(commandLine(pid)),
    );
  }

  /** Stops the processes before it kills them, so that none leaves an unrecorded child behind. */
  async kill(victims: () => Process[]) {
    const frozen = new Set<number>();
    for (let size = -1; size !== frozen.size; ) {
      size = frozen.size;
      for (const { pid } of victims()) {
        signal(pid, "SIGSTOP");
        frozen.add(pid);
      }
      this.all();
    }
    // One may have turned into another program before it stopped.
    const doomed = new Set(victims().map(({ pid }) => pid));
    for (const pid of frozen) signal(pid, doomed.has(pid) ? "SIGKILL" : "SIGCONT");
    await until(() => !this.all().some(({ pid }) => frozen.has(pid) && doomed.has(pid)));
  }

  /** Returns the recorded processes that still run, and any other that works in the world's folders. */
  leftovers() {
    const own = this.all().map(({ pid }) => pid);
    const inWorld = (pid: number) => unlessGone(() => readlinkSync(`/proc/${pid}/cwd`)).startsWith(this.#world.root);
    return pids()
      .filter((pid) => own.includes(pid) || inWorld(pid))
      .map((pid) => `${pid} ${commandLine(pid).replaceAll("\0", " ").slice(0, 200)}`);
  }
}

function pids() {
  return readdirSync("/proc").map(Number).filter(Boolean);
}

function readProcess(pid: number): Process[] {
  const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "utf8"));
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return stat && fields[0] !== "Z" ? [{ pid, parent: Number(fields[1]), started: fields[19] }] : [];
}

function commandLine(pid: number) {
  return unlessGone(() => readFileSync(`/proc/${pid}/cmdline`, "utf8"));
}

function unlessGone(read: () => string) {
  try {
    return read();
  } catch {
    return "";
  }
}

function signal(pid: number, name: NodeJS.Signals) {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}
