import { createRequire } from "node:module";
import { Refusal } from "../../protocol/refusal.ts";
import { nativePackageEnding } from "../../system/native-package.ts";
import { SYSTEM } from "../../system/traits.ts";

const SDK = "@anthropic-ai/claude-agent-sdk";

/** Returns Claude Code's path. The host and the terminal UI share it, so that each can read what the other writes. */
export function claudeBinary(): string {
  const name = `${SDK}-${nativePackageEnding()}`;
  try {
    const besideSdk = createRequire(createRequire(import.meta.url).resolve(SDK));
    return besideSdk.resolve(`${name}/claude${SYSTEM.programEnding}`);
  } catch {
    throw new Refusal("unavailable", `${name} is missing. Install Reins again, with its optional dependencies.`);
  }
}
