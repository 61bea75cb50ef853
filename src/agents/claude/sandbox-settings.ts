import { SYSTEM } from "../../system/traits.ts";
import { type Fields, fieldsOf } from "../fields.ts";

/** Claude Code joins these lists from all its settings, so Reins can't override them. */
const OPENINGS = [
  "excludedCommands",
  "filesystem.allowWrite",
  "filesystem.allowRead",
  "filesystem.allow",
  ...(SYSTEM.hasSeatbelt ? ["allowUnixSockets", "allowMachLookup", "allowLocalPorts"] : []).map(
    (name) => `network.${name}`,
  ),
  "network.httpProxyPort",
  "network.socksProxyPort",
];

/** Reins overrides these, except in an organisation's policy. */
const POLICY_SWITCHES = {
  enabled: false,
  "filesystem.disabled": true,
  "network.allowAllUnixSockets": true,
  enableWeakerNestedSandbox: true,
  allowNestedUserNamespaces: true,
  allowAppleEvents: true,
};

/** Says which of these settings, by their source, would open the sandbox. */
export function loosening(sources: Map<string, Fields>): string | undefined {
  for (const [source, { sandbox, permissions }] of sources) {
    const at = (key: string) => key.split(".").reduce((value, name) => fieldsOf(value)[name], sandbox);
    const switches = /(managed|remote)-settings/.test(source) ? Object.entries(POLICY_SWITCHES) : [];
    const key =
      OPENINGS.find((each) => [at(each) ?? []].flat().length) ??
      switches.find(([each, value]) => at(each) === value)?.[0];
    const found = key ? `sandbox.${key}` : [fieldsOf(permissions).allow].flat().find(opensFolder);
    if (found) return `${found} in ${source} would open it. Remove that to use Sandbox.`;
  }
  return undefined;
}

/** Claude Code lets commands write wherever a rule allows edits. */
export function opensFolder(rule: unknown): boolean {
  return typeof rule === "string" && /^(Edit|Write)\(\s*(\/\/|~|(.*\/)?\.\.[/)])/.test(rule.trim());
}
