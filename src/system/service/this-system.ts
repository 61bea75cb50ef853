import { Refusal } from "../../protocol/refusal.ts";
import { launchd } from "./launchd.ts";
import type { Manager } from "./manager.ts";
import { systemd } from "./systemd.ts";

export function serviceManager(name: string): Manager {
  return process.platform === "darwin" ? launchd(name) : systemd(name);
}

export function requireServiceManager(): void {
  if (process.platform === "win32") throw new Refusal("unavailable", "The service needs Linux or macOS.");
}
