import { getSetting, setSetting } from "../../host/settings/config.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { paths, refuseInsideChat, withRunningHost } from "../connection.ts";
import { print, warn } from "../output.ts";

/** Starts no host: a setting may be the very thing that keeps one from starting. */
export async function run(action: string, key?: string, value?: string): Promise<void> {
  if (action === "get" && value === undefined) return show(getSetting(paths.config, key), key);
  if (action === "set" && key && value !== undefined) return show(await set(key, value), key);
  if (action === "unset" && key && value === undefined) return show(await set(key, ""), key);
  throw new Refusal(
    "invalid",
    "Use `reins config get [KEY]`, `reins config set KEY VALUE` or `reins config unset KEY`.",
  );
}

function set(key: string, value: string): Promise<unknown> {
  refuseInsideChat("change settings");
  return withRunningHost(
    async (client) => {
      const stored = await client.call("config/set", { key, value });
      if (key === "port") warn("The running host keeps its port. To move it: reins stop, then reins start.");
      return stored;
    },
    () => setSetting(paths.config, key, value),
  );
}

function show(value: unknown, key = ""): void {
  print(value, () => (isGroup(value) ? groupLines(value, key) : [valueText(value)]));
}

function groupLines(group: object, prefix: string): string[] {
  return Object.entries(group).flatMap(([name, value]) => {
    const key = prefix ? `${prefix}.${name}` : name;
    return isGroup(value) ? groupLines(value, key) : `${key} = ${valueText(value)}`;
  });
}

function isGroup(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function valueText(value: unknown): string {
  return String(value ?? "(not set)");
}
