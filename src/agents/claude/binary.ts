import { createRequire } from "node:module";
import { Refusal } from "../../protocol/refusal.ts";
import { fieldsOf } from "../fields.ts";

const SDK = "@anthropic-ai/claude-agent-sdk";

let isMusl: boolean | undefined;

/** Returns Claude Code's path. The host and the terminal UI share it, so that each can read what the other writes. */
export function claudeBinary(): string {
  const { platform, arch } = process;
  isMusl ??= platform === "linux" && !hasGlibc();
  const name = `${SDK}-${platform}-${arch}${isMusl ? "-musl" : ""}`;
  try {
    const besideSdk = createRequire(createRequire(import.meta.url).resolve(SDK));
    return besideSdk.resolve(`${name}/claude${platform === "win32" ? ".exe" : ""}`);
  } catch {
    throw new Refusal("unavailable", `${name} is missing. Install Reins again, with its optional dependencies.`);
  }
}

function hasGlibc(): boolean {
  // A report blocks, and would look up the name of every socket's peer.
  Object.assign(process.report, { excludeNetwork: true });
  return Boolean(fieldsOf(fieldsOf(process.report.getReport()).header).glibcVersionRuntime);
}
