import { mkdirSync } from "node:fs";

/** Says what a sandboxed command may reach. It may read whatever is not hidden, and nothing else is open to it. */
export type SandboxPolicy = {
  writable: string[];
  /** These stay read-only, although they lie in a writable folder. */
  readOnly: string[];
  hidden: string[];
  /** These can be read, although they lie in a hidden folder. */
  readable: string[];
  hiddenVariables: string[];
};

export type JobSandbox = SandboxPolicy & {
  hosts: string[];
  temporaryFolder: string;
  /** This shell script runs in the sandbox, ahead of each command. */
  prelude: string;
  /** The sandbox looks for nested repositories with this, to protect their hooks and settings. */
  ripgrep: { command: string; argv0?: string };
};

export type OpenSandbox = { wrap(command: string): Promise<string>; close(): Promise<void> };

/** Only a job's runner calls this, as it takes over the process's folder. It throws if anything would go unenforced. */
export async function openSandbox(cwd: string, sandbox: JobSandbox): Promise<OpenSandbox> {
  const { SandboxManager } = await import("@anthropic-ai/sandbox-runtime");
  const { writable, readOnly, hidden, readable, hiddenVariables, hosts, temporaryFolder, prelude, ripgrep } = sandbox;
  const { errors, warnings } = SandboxManager.checkDependencies(ripgrep);
  if (errors.length || warnings.length) throw new Error([...errors, ...warnings].join(", "));
  // The runtime reads these two from the process.
  process.chdir(cwd);
  process.env.CLAUDE_CODE_TMPDIR = temporaryFolder;
  mkdirSync(temporaryFolder, { recursive: true, mode: 0o700 });
  await SandboxManager.initialize({
    filesystem: {
      allowWrite: [...writable, temporaryFolder],
      denyWrite: readOnly,
      denyRead: hidden,
      allowRead: readable,
    },
    network: { allowedDomains: hosts, deniedDomains: [], allowLocalBinding: false },
    credentials: { envVars: hiddenVariables.map((name) => ({ name, mode: "deny" })) },
    ripgrep,
  });
  return {
    wrap: (command) => SandboxManager.wrapWithSandbox(`${prelude}\n${command}`),
    close: () => SandboxManager.reset(),
  };
}
