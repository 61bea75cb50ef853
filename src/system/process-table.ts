import { execFile, execFileSync } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { uptime } from "node:os";
import { MARKER_VARIABLE, OUTSIDE_ANY_RUN } from "./marker.ts";
import { orUndefined } from "./or-undefined.ts";

/** A pid is used again, so only together with its start time does it name one process. */
export type Identity = { pid: number; start: string };

/** `family` is the pid that leads its session or, where the system does not tell that, its process group. */
export type ProcessRow = Identity & {
  parent: number;
  family: number;
  isSuspended: boolean;
  marker(): Promise<string | undefined>;
};

const LINUX = process.platform === "linux";
const MARKER = new RegExp(`(?:^|\0)${MARKER_VARIABLE}=([\\w-]+)`);
const PS_MARKER = new RegExp(` ${MARKER_VARIABLE}=([\\w-]+)`);
const FLOCK_HOLDER = /^\d+: FLOCK +\w+ +WRITE +(\d+)/gm;
const PS_COLUMNS = ["-wwE", "-o", "pid=,ppid=,pgid=,stat=,lstart=,command="];
const PS_OPTIONS = { encoding: "latin1", env: { LC_ALL: "C", TZ: "UTC" }, maxBuffer: 256_000_000 } as const;

let boot: string | undefined;

/** Lists the living processes. */
export function processTable(): ProcessRow[] {
  if (!LINUX) return fromPs(["-A"]);
  return readdirSync("/proc").flatMap((name) => (/^\d+$/.test(name) ? fromProc(Number(name)) : []));
}

/** Returns the marker of each of these processes that belongs to a run. */
export async function markersOf(pids: number[]): Promise<Map<number, string>> {
  const unique = [...new Set(pids)];
  const rows = LINUX || !unique.length ? unique.flatMap(fromProc) : await fromPsLater(["-p", unique.join(",")]);
  const markers = new Map<number, string>();
  for (const { pid, marker } of rows) {
    const found = await marker();
    if (found && found !== OUTSIDE_ANY_RUN[MARKER_VARIABLE]) markers.set(pid, found);
  }
  return markers;
}

export function identify(pid: number): Identity | undefined {
  const row = rowOf(pid);
  return row && { pid, start: row.start };
}

export function isSuspended({ pid, start }: Identity): boolean {
  const row = rowOf(pid);
  return row?.start === start && row.isSuspended;
}

export function isAlive({ pid, start }: Identity): boolean {
  return identify(pid)?.start === start;
}

/** Tells whether any process has this pid. A dead one that no parent has collected does not count. */
export function isRunning(pid: number): boolean {
  if (LINUX) return rowOf(pid) !== undefined;
  try {
    return process.kill(pid, 0);
  } catch (error) {
    // It is another user's.
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

/** Converts the `start` of an identity to a time of day, in milliseconds. */
export function startTime(start: string): number {
  if (!LINUX) return Date.parse(`${start} UTC`);
  // Linux counts hundredths of a second from the boot.
  return Date.now() - uptime() * 1000 + Number(start.split(" ")[1]) * 10;
}

export function signalIfAlive(target: Identity, signal: NodeJS.Signals): void {
  try {
    if (isAlive(target)) process.kill(target.pid, signal);
  } catch {
    // It has just gone, or it runs as another user.
  }
}

/** Tells whether a process outside every run locks a file whose path ends that way. Only Linux says who holds a lock. */
export function isLockedOutsideRuns(pathEnd: string): boolean {
  const locks = orUndefined(() => readFileSync("/proc/locks", "latin1")) ?? "";
  return [...locks.matchAll(FLOCK_HOLDER)].some(([, pid]) => {
    // A process that is ending has no environment.
    const environment = orUndefined(() => readFileSync(`/proc/${pid}/environ`, "latin1"));
    const marker = MARKER.exec(environment ?? "")?.[1];
    if (!environment || (marker && marker !== OUTSIDE_ANY_RUN[MARKER_VARIABLE])) return false;
    const open = orUndefined(() => readdirSync(`/proc/${pid}/fd`)) ?? [];
    return open.some((fd) => orUndefined(() => readlinkSync(`/proc/${pid}/fd/${fd}`))?.endsWith(pathEnd));
  });
}

function rowOf(pid: number): ProcessRow | undefined {
  if (process.platform === "win32") return undefined;
  return (LINUX ? fromProc(pid) : fromPs(["-p", String(pid)]))[0];
}

function fromProc(pid: number): ProcessRow[] {
  try {
    boot ??= readFileSync("/proc/sys/kernel/random/boot_id", "latin1").trim();
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    // The name before these fields may itself hold spaces and brackets.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const [state, parent, , session] = fields;
    if (state === "Z") return [];
    const marker = async () => MARKER.exec(await readFile(`/proc/${pid}/environ`, "latin1").catch(() => ""))?.[1];
    return [
      {
        pid,
        start: `${boot} ${fields[19]}`,
        parent: Number(parent),
        family: Number(session),
        isSuspended: state === "T",
        marker,
      },
    ];
  } catch {
    return [];
  }
}

function fromPs(selection: string[]): ProcessRow[] {
  return parsePs(orUndefined(() => execFileSync("/bin/ps", [...selection, ...PS_COLUMNS], PS_OPTIONS)) ?? "");
}

function fromPsLater(selection: string[]): Promise<ProcessRow[]> {
  return new Promise((resolve) => {
    execFile("/bin/ps", [...selection, ...PS_COLUMNS], PS_OPTIONS, (_error, listing) => resolve(parsePs(listing)));
  });
}

/** Reads what the `ps` of macOS prints for `PS_COLUMNS`. */
export function parsePs(listing: string): ProcessRow[] {
  const rows = listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +([^Z\s])\S* +(.{24})(.*)$/gm);
  return [...rows].map(([, pid, parent, group, state, start = "", commandAndEnvironment = ""]) => ({
    pid: Number(pid),
    start,
    parent: Number(parent),
    family: Number(group),
    isSuspended: state === "T",
    marker: async () => PS_MARKER.exec(commandAndEnvironment)?.[1],
  }));
}
