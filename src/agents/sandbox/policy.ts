import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { dataPaths } from "../../client/paths.ts";
import type { SandboxPolicy } from "../../keeper/job-sandbox.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { homeOf } from "../../system/programs.ts";
import { SYSTEM } from "../../system/traits.ts";
import { contains } from "../../workspace/containment.ts";
import { mainCheckout } from "../../workspace/main-checkout.ts";
import { repositoryRoot } from "../../workspace/repository-root.ts";
import type { Environment } from "../agent.ts";
import { configFolder } from "../claude/environment.ts";
import { codexHome } from "../codex/installation.ts";
import { fieldsOf, textOf } from "../fields.ts";

/** These are in the home folder. */
const CREDENTIALS =
  `.ssh .gnupg .aws .azure .kube .config/gcloud .config/gh .config/glab-cli .config/op .docker/config.json
  .netrc .git-credentials .config/git/credentials .pgpass .pypirc .gem/credentials .cargo/credentials
  .cargo/credentials.toml .vault-token .terraform.d/credentials.tfrc.json .password-store .claude.json
  .claude/.credentials.json .codex/auth.json
  .gemini/oauth_creds.json .local/share/opencode/auth.json`.split(/\s+/);

export const SECRET_VARIABLES =
  `ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_TOKEN OPENAI_API_KEY CODEX_API_KEY
  GEMINI_API_KEY GH_TOKEN GITHUB_TOKEN NPM_TOKEN AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_BEARER_TOKEN_BEDROCK
  REINS_RELAY_TOKEN`.split(/\s+/);

export type SandboxPlace = { cwd: string; extraFolders?: string[]; attachments?: string[] };

/** `gitFolder` is the repository's, which a worktree shares with its main checkout. It is not among the writable. */
export type WorkspacePolicy = SandboxPolicy & { gitFolder: string | undefined };

/** Returns what Sandbox means in a folder, for every agent and for a check. It refuses a folder that it can't confine. */
export async function sandboxPolicy(env: Environment, place: SandboxPlace): Promise<WorkspacePolicy> {
  // An account may give its agent another home, and the person's own must stay hidden.
  const paths = dataPaths({ HOME: process.env.HOME, REINS_HOME: env.REINS_HOME });
  const [home, data, cwd] = [realPath(homeOf(env)), realPath(paths.home), realPath(place.cwd)];
  const writable = [cwd, ...(place.extraFolders ?? []).filter(existsSync).map(realPath)];
  const tooWide = writable.find((folder) => contains(folder, home) || contains(folder, data));
  if (tooWide) {
    const held = contains(tooWide, home) ? "your home folder" : "Reins's data";
    throw new Refusal("unavailable", `Sandbox can't confine ${tooWide}, which holds ${held}. Use a project's folder.`);
  }
  const root = repositoryRoot(cwd);
  const main = root && (await mainCheckout(root));
  const gitFolder = root && join(main ?? root, ".git");
  const accounts = accountVariables(paths.config);
  const inUse = [configFolder(env), codexHome(env), home, ...writable].map(realPath);
  const ofOthers = accounts
    .flatMap(({ CLAUDE_CONFIG_DIR, CODEX_HOME }) => [CLAUDE_CONFIG_DIR, CODEX_HOME].flatMap((folder) => folder || []))
    .map(realPath)
    .filter((folder) => !inUse.some((each) => contains(folder, each)));
  const logins = [env, process.env, ...accounts]
    .flatMap(credentialFiles)
    .filter((file) => !ofOthers.some((folder) => contains(folder, realPath(file))));
  const hidden = [data, dirname(paths.socket), ...ofOthers, ...logins].filter(existsSync).map(realPath);
  // The sandbox's own helpers run from a pinned release.
  const own = [
    ...[paths.releases].filter(existsSync),
    ...writable,
    ...(root && contains(data, root) && root !== data ? [root] : []),
    ...(place.attachments ?? []),
  ];
  // A worktree has an index and a HEAD of its own.
  const inGit = ["config", "hooks", ...(main ? ["HEAD", "index"] : [])];
  return {
    writable,
    readOnly: gitFolder ? inGit.map((name) => join(gitFolder, name)).filter(existsSync) : [],
    hidden: [...new Set(hidden)],
    readable: [...new Set(own.map(realPath))].filter((path) => contains(data, path)),
    hiddenVariables: SECRET_VARIABLES,
    gitFolder,
  };
}

/** Returns the variables of every account. A mistake elsewhere in the file must not uncover their logins. */
function accountVariables(config: string): Environment[] {
  const agents = existsSync(config) ? fieldsOf(parse(readFileSync(config, "utf8"))).agents : {};
  const expanded = (value: unknown) => textOf(value).replace(/^~(?=\/|$)/, () => homeOf(process.env));
  return Object.values(fieldsOf(agents))
    .flatMap((agent) => Object.values(fieldsOf(fieldsOf(agent).accounts)))
    .map((each) => Object.fromEntries(Object.entries(fieldsOf(each)).map(([name, value]) => [name, expanded(value)])));
}

function credentialFiles(env: Environment): string[] {
  const inFolder = (folder: string | undefined, ...names: string[]) =>
    folder ? names.map((name) => join(folder, name)) : [];
  return [
    ...inFolder(homeOf(env), ...CREDENTIALS, ...SYSTEM.loginFolders),
    // One that only names a registry is needed to install from there.
    ...inFolder(homeOf(env), ".npmrc", ".yarnrc.yml").filter(holdsLogin),
    ...inFolder(env.CLAUDE_CONFIG_DIR, ".credentials.json", ".claude.json"),
    ...inFolder(env.CODEX_HOME, "auth.json"),
    ...inFolder(env.GH_CONFIG_DIR, "hosts.yml"),
    ...inFolder(env.GEMINI_CLI_HOME, ".gemini/oauth_creds.json"),
    ...inFolder(env.XDG_DATA_HOME, "opencode/auth.json"),
    ...[env.GOOGLE_APPLICATION_CREDENTIALS, env.AWS_SHARED_CREDENTIALS_FILE].filter(isFile),
  ];
}

function holdsLogin(file: string): boolean {
  return isFile(file) && /(_auth|_password|npmAuth)\w*\s*[=:](?!\s*"?\$\{)/.test(readFileSync(file, "utf8"));
}

function isFile(path: string | undefined): path is string {
  return !!path && !!statSync(path, { throwIfNoEntry: false })?.isFile();
}

function realPath(path: string): string {
  return existsSync(path) ? realpathSync.native(path) : path;
}
