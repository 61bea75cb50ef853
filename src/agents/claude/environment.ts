import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { SYSTEM } from "../../system/traits.ts";
import type { Environment } from "../agent.ts";

/** An enclosing Claude Code sets these for its own shells. Settings and credentials are not among them. */
const ENCLOSING_SESSION = [
  /^(CLAUDECODE|AI_AGENT|REINS_CHAT)$/,
  /^CLAUDE_(PID|EFFORT|ENV_FILE|JOB_DIR|PROJECT_DIR|AFK_\w+|(SESSION|BG|BRIDGE|PTY|INTERNAL|AGENT_SDK)_\w+)$/,
  /^CLAUDE_CODE_(ENTRYPOINT|EXECPATH|SSE_PORT|TASK_LIST_ID|CHILD_\w+|STARTER_\w+|RESUME_INTERRUPTED_TURN|\w+_FILE_DESCRIPTOR)$/,
  /^CLAUDE_CODE_(REMOTE|(SESSION|MESSAGING|BRIDGE|REMOTE|HOST_SESSION|SDK_HAS)_\w+)$/,
];

export function agentEnvironment(env: Environment): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !ENCLOSING_SESSION.some((pattern) => pattern.test(name))),
  );
}

export function homeFolder(env: Environment): string {
  return env[SYSTEM.homeVariable] || homedir();
}

/** Returns the temporary folder that sandboxed commands may write. */
export function temporaryFolder(env: Environment): string {
  const base = env.CLAUDE_CODE_TMPDIR || (SYSTEM.claudeObeysTmpdir && env.TMPDIR) || "/tmp";
  return join(realpathSync.native(base), `claude-${process.getuid?.()}`);
}

/** Returns where Claude Code keeps the person's settings and transcripts. */
export function configFolder(env: Environment): string {
  return env.CLAUDE_CONFIG_DIR || join(homeFolder(env), ".claude");
}
