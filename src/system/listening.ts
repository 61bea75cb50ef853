import { execFile } from "node:child_process";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { SocketAddress } from "node:net";
import { endianness } from "node:os";
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { Refusal } from "../protocol/refusal.ts";
import { orUndefined } from "./or-undefined.ts";
import { findProgram } from "./programs.ts";

type Socket = { address: string; port: number };

/** A process listens on this TCP socket, and works in the folder `cwd`. */
export type Listener = Socket & { pid: number; program: string; cwd: string | undefined };

const LISTEN_STATE = "0A";
const LSOF_MS = 10_000;

/** Lists the listening TCP sockets of the processes that this user may look at. */
export async function listeners(): Promise<Listener[]> {
  if (process.platform === "win32") throw new Refusal("unavailable", "Reins can't list ports on Windows.");
  return process.platform === "linux" ? listenersFromProc("/proc") : listenersFromLsof(runLsof);
}

export async function listenersFromProc(proc: string): Promise<Listener[]> {
  const read = (file: string) => orUndefined(() => readFileSync(`${proc}/${file}`, "utf8")) ?? "";
  const follow = (link: string) => orUndefined(() => readlinkSync(`${proc}/${link}`));
  const sockets = parseProcSockets(read("net/tcp") + read("net/tcp6"));
  const found: Listener[] = [];
  for (const pid of readdirSync(proc).filter((name) => /^\d+$/.test(name))) {
    const open = orUndefined(() => readdirSync(`${proc}/${pid}/fd`)) ?? [];
    for (const socket of open.flatMap((fd) => sockets.get(follow(`${pid}/fd/${fd}`) ?? "") ?? [])) {
      // Node names its main thread, so `comm` would not say what the program is.
      const program = basename(read(`${pid}/cmdline`).split(/\0| (?![^\0]*\/)/)[0] ?? "");
      found.push({ ...socket, pid: Number(pid), program, cwd: follow(`${pid}/cwd`) });
    }
    // These reads touch no disk and are several times faster in sync, so the host gets its turn between processes.
    if (open.length) await setImmediate();
  }
  return found;
}

/** The keys are what the link of an open socket reads as. */
function parseProcSockets(table: string): Map<string, Socket> {
  const sockets = new Map<string, Socket>();
  for (const line of table.split("\n")) {
    const [, local = "", , state, , , , , , inode] = line.trim().split(/ +/);
    if (state !== LISTEN_STATE) continue;
    const [address = "", port = ""] = local.split(":");
    sockets.set(`socket:[${inode}]`, { address: decodeAddress(address), port: Number.parseInt(port, 16) });
  }
  return sockets;
}

/** The kernel prints an address as 32-bit words, in the machine's byte order. */
function decodeAddress(hex: string): string {
  const bytes = Buffer.from(hex, "hex");
  if (endianness() === "LE") bytes.swap32();
  if (bytes.length === 4) return bytes.join(".");
  return plainAddress(
    new SocketAddress({ address: bytes.toString("hex").replace(/.{4}(?!$)/g, "$&:"), family: "ipv6" }).address,
  );
}

/** Java binds an IPv4 address through an IPv6 socket. */
function plainAddress(address: string): string {
  return address.replace(/^::(ffff:)?(?=\d+\.)/, "");
}

export async function listenersFromLsof(lsof: (args: string[]) => Promise<string>): Promise<Listener[]> {
  const sockets = parseLsof(await lsof(["+c0", "-iTCP", "-sTCP:LISTEN"]));
  if (!sockets.length) return [];
  const pids = [...new Set(sockets.map(({ pid }) => pid))].join(",");
  const folders = new Map(parseLsof(await lsof(["-a", "-dcwd", `-p${pids}`])).map(({ pid, name }) => [pid, name]));
  return sockets.map(({ pid, program, type, name }) => {
    const colon = name.lastIndexOf(":");
    const bound = name.slice(0, colon).replace(/^\[|\]$/g, "");
    const address = bound === "*" ? (type === "IPv6" ? "::" : "0.0.0.0") : plainAddress(bound);
    return { address, port: Number(name.slice(colon + 1)), pid, program, cwd: folders.get(pid) };
  });
}

/** Each line is one field, named by its first letter. A file's name comes after its other fields and its process's. */
function parseLsof(output: string): { pid: number; program: string; type: string; name: string }[] {
  const fields: Record<string, string> = {};
  return output.split("\n").flatMap((line) => {
    fields[line.charAt(0)] = unescapeLsof(line.slice(1));
    const { p, c: program = "", t: type = "", n: name = "" } = fields;
    return line.startsWith("n") ? { pid: Number(p), program, type, name } : [];
  });
}

function unescapeLsof(text: string): string {
  return text.replace(/\\\\|(?:\\x[\da-f]{2})+/g, (escaped) =>
    escaped === "\\\\" ? "\\" : Buffer.from(escaped.replaceAll("\\x", ""), "hex").toString(),
  );
}

export function runLsof(args: string[]): Promise<string> {
  // A service's PATH may lack the folder in which macOS keeps it.
  const lsof = findProgram("/usr/sbin/lsof") ?? findProgram("lsof");
  if (!lsof) throw new Refusal("unavailable", "Install lsof on the host. Reins finds ports with it.");
  const options = { env: { LC_ALL: "C" }, timeout: LSOF_MS, maxBuffer: 64_000_000 };
  return new Promise((resolve, reject) => {
    execFile(lsof, ["-nPw", "-Fpctn", ...args], options, (error, output) => {
      // It exits with 1 when it finds nothing, or when one of the processes has just ended.
      if (!error || error.code === 1) resolve(output);
      else reject(new Refusal("unavailable", `lsof could not list the ports: ${error.message}`));
    });
  });
}
