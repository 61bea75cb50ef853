import { isAbsolute, resolve, win32 } from "node:path";
import { Refusal } from "../protocol/refusal.ts";

let name: string | undefined;

export function setRemoteHost(wanted: string | undefined): void {
  name = wanted;
}

/** Returns the host that `--host` names. Without it, a command is about this machine. */
export function remoteHost(): string | undefined {
  return name;
}

/** The start of a command to suggest, which must reach the same host as this one did. */
export function suggest(command: string): string {
  return name ? `reins ${command} --host ${name}` : `reins ${command}`;
}

/** The host runs in another folder, so a relative path is resolved here, if it is this machine's. The host expands `~`. */
export function folderOnHost(typed: string | undefined): string {
  if (typed === "") throw new Refusal("invalid", "Name a folder.");
  if (typed && /^~($|[/\\])/.test(typed)) return typed;
  if (!name) return resolve(typed ?? ".");
  if (typed && (isAbsolute(typed) || win32.isAbsolute(typed))) return typed;
  throw new Refusal("invalid", `Name a folder on ${name} by its full path, or from its home in quotes: '~/project'.`);
}
