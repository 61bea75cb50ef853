import type { Mode } from "../../protocol/mode.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { findProgram } from "../../system/programs.ts";
import type { Environment } from "../agent.ts";
import { missing } from "../failures.ts";
import type { AgentTerminal } from "../terminal.ts";
import { codexHome, type Installation } from "./installation.ts";
import { accessOf, SANDBOX_NAMES } from "./modes.ts";
import { profileArgs, SANDBOX_PROFILE } from "./profiles.ts";
import type { SandboxPolicy } from "./protocol.ts";
import { blankedSecrets, sandboxAccess } from "./sandbox.ts";
import { watchModes } from "./sessions/recorded-modes.ts";

/**
 * Hands the chat's session to Codex's terminal UI, in the chat's mode. Reins sees nothing of it until it exits.
 * Sharing a server through `--remote` is not safe: any command outside the sandbox can connect to its socket, and the
 * UI sends its own last sandbox with each prompt, which undoes a narrowing from elsewhere.
 */
export function codexTerminal(installation: Installation): AgentTerminal {
  const { env, name } = installation;
  const store = codexHome(env);
  return {
    store,
    async prepare({ cwd, sessionId, mode: { mode }, model, chatId, variables, extraFolders }) {
      const command = findProgram(installation.command, env);
      const { message, fix } = missing(installation);
      if (!command) throw new Refusal("unavailable", `${message} ${fix}`);
      if (!sessionId) throw new Refusal("unavailable", `${name} has no session for this chat yet.`);
      const access = accessOf(installation, mode, extraFolders);
      const { approvalPolicy, approvalsReviewer } = access;
      const sandbox =
        "sandboxPolicy" in access
          ? policyArgs(access.sandboxPolicy)
          : await openingArgs(env, access.permissions, { cwd, chatId });
      const args = [
        ...[...installation.args, "resume", sessionId, "--no-daemon"],
        ...[...sandbox, "--ask-for-approval", approvalPolicy],
        ...["--config", `approvals_reviewer="${approvalsReviewer}"`],
        ...(model ? ["--model", model] : []),
      ];
      const modesSince = await watchModes(store, sessionId).catch(() => undefined);
      const lastMode = async () => lastModeOf(mode, (await modesSince?.().catch(() => [])) ?? []);
      return { command, args, env: { ...env, ...variables, REINS_CHAT: chatId }, lastMode };
    },
  };
}

async function openingArgs(env: Environment, opensIn: string, place: { cwd: string; chatId: string }) {
  const { cwd } = place;
  if (opensIn !== SANDBOX_PROFILE) return profileArgs(env, { cwd, opensIn });
  const sandbox = await sandboxAccess(env, place);
  const blanked = Object.keys(blankedSecrets(env)).flatMap((setting) => ["--config", `${setting}=""`]);
  return [...(await profileArgs(env, { cwd, sandbox, opensIn })), ...blanked];
}

/** By its name alone, a sandbox would get the network and the folders that the person's settings give it. */
function policyArgs(policy: SandboxPolicy): string[] {
  const named = ["--sandbox", SANDBOX_NAMES[policy.type]];
  if (policy.type !== "workspaceWrite") return named;
  const limits = `network_access=${policy.networkAccess},writable_roots=${JSON.stringify(policy.writableRoots)}`;
  return [...named, "--config", `sandbox_workspace_write={${limits}}`];
}

/** The UI gets Plan as its sandbox alone, and so records Ask, which no person chose. Sandbox is recorded as Accept edits. */
export function lastModeOf(opened: Mode, recorded: Mode[]): Mode | undefined {
  const last = recorded.at(-1);
  if (opened === "sandbox" && last && recorded.every((mode) => mode === "edits")) return "sandbox";
  return opened === "plan" && last === "ask" && recorded.every((mode) => mode === "ask") ? "plan" : last;
}
