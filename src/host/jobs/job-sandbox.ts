import { join } from "node:path";
import type { Environment } from "../../agents/agent.ts";
import { claudeBinary } from "../../agents/claude/binary.ts";
import { temporaryFolder } from "../../agents/claude/environment.ts";
import { sandboxPolicy } from "../../agents/sandbox/policy.ts";
import { FOLDER_VARIABLE, PRELUDE } from "../../agents/sandbox/prelude.ts";
import type { JobSandbox } from "../../keeper/job-sandbox.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { sandboxProblem } from "../../system/sandbox.ts";
import { PROTECTED_NAMES } from "../../workspace/placeholders.ts";

/** Returns the sandbox of a chat's commands, for a job. Nobody can be asked, so it reaches only the hosts that `rules` allow. */
export async function jobSandbox(env: Environment, cwd: string, rules: string[]): Promise<JobSandbox> {
  const problem = await sandboxProblem(env);
  if (problem) throw new Refusal("unavailable", `This must run in the sandbox, which is not available. ${problem}`);
  const { gitFolder, ...policy } = await sandboxPolicy(env, { cwd });
  return {
    ...policy,
    readOnly: [...(gitFolder ? [".git"] : []), ...PROTECTED_NAMES].map((name) => join(cwd, name)),
    hosts: rules.flatMap((rule) => /^WebFetch\(domain:(.+)\)$/.exec(rule)?.[1] ?? []),
    // The packages that the agent has fetched are cached here.
    temporaryFolder: temporaryFolder(env),
    prelude: `${FOLDER_VARIABLE}=$PWD\n${PRELUDE}`,
    // Under this name, Claude Code's binary is ripgrep.
    ripgrep: { command: claudeBinary(), argv0: "rg" },
  };
}
