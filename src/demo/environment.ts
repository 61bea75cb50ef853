import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../agents/agent.ts";

/** The system needs these to find and start programs. All but the first are for Windows. */
const SYSTEM_VARIABLES = ["PATH", "PATHEXT", "SystemRoot", "ComSpec"];

/**
 * Builds an agent's environment from nothing, so that no real key, setting or history can reach it.
 * Creates its home and temporary folders under `root`.
 */
export function scriptedEnvironment({ root, modelUrl }: { root: string; modelUrl: string }): Environment {
  const home = join(root, "home");
  const config = join(home, ".claude");
  const temporary = join(root, "tmp");
  for (const folder of [config, temporary]) mkdirSync(folder, { recursive: true });

  return {
    ...Object.fromEntries(
      SYSTEM_VARIABLES.filter((name) => process.env[name]).map((name) => [name, process.env[name]]),
    ),
    HOME: home,
    USERPROFILE: home,
    TMPDIR: temporary,
    TEMP: temporary,
    // Any other agent on PATH would look for a real model.
    REINS_AGENTS: "claude",
    // How many scripted turns run at once must not depend on the machine.
    REINS_MAX_WORKING: "1000",
    CLAUDE_CONFIG_DIR: config,
    ANTHROPIC_API_KEY: "sk-ant-scripted-dummy-key",
    ANTHROPIC_BASE_URL: modelUrl,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  };
}
