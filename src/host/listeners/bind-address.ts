import { readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { DataPaths } from "../../client/paths.ts";
import { replaceFile } from "../../system/replace-file.ts";

export const DEFAULT_PORT = 7346;
export const LOOPBACK = "127.0.0.1";

const addressSchema = z.object({
  port: z.int(),
  listen: z.string(),
  publicUrl: z.string().optional(),
  appUrl: z.string().optional(),
  relay: z.string().optional(),
  relayToken: z.string().optional(),
});

export type Address = z.infer<typeof addressSchema>;

/** A command asks for these values. `false` clears a remembered one. */
export type WantedAddress = Partial<Omit<Address, keyof Remote>> & {
  appUrl?: string | false;
  relay?: string | false;
  relayToken?: string;
};

type Remote = Pick<Address, "appUrl" | "relay" | "relayToken">;

/**
 * Paired devices know no other way in, so the relay and the app's address stay until a person changes them, however
 * the host comes to start. A token is never shown to another relay than the one that it was given for.
 */
export function chooseRemote(wanted: WantedAddress, last: Remote = {}): Remote {
  const relay = (wanted.relay ?? last.relay) || undefined;
  return {
    appUrl: (wanted.appUrl ?? last.appUrl) || undefined,
    relay,
    relayToken: relay && (wanted.relayToken ?? (relay === last.relay ? last.relayToken : undefined)),
  };
}

/** Returns where this data folder's host last listened. A browser keeps its key per origin, so the port has to stay. */
export function lastAddress(paths: DataPaths): Address | undefined {
  try {
    return addressSchema.parse(JSON.parse(readFileSync(addressFile(paths), "utf8")));
  } catch {
    return undefined;
  }
}

export function rememberAddress(paths: DataPaths, address: Address): void {
  // Replacing a file waits for the disk.
  if (JSON.stringify(lastAddress(paths)) === JSON.stringify(addressSchema.safeParse(address).data)) return;
  try {
    replaceFile(addressFile(paths), JSON.stringify(address));
  } catch {
    // On a full disk the host still starts, and the last address stays.
  }
}

function addressFile(paths: DataPaths): string {
  return join(paths.home, "address.json");
}
