import { readdir, realpath, stat } from "node:fs/promises";
import { isAbsolute, join, relative } from "node:path";
import type { Journal } from "../../journal/journal.ts";
import type { FolderInfo, FolderListing } from "../../protocol/host.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { contains, selfAndParents } from "../../workspace/containment.ts";
import { mainCheckout } from "../../workspace/main-checkout.ts";
import { repositoryRoot } from "../../workspace/repository-root.ts";
import type { AgentCatalog } from "../agents/agent-catalog.ts";

const LISTED_FOLDERS = 1_000;

/** Which folders' own agent configuration may run. */
export class Folders {
  /** What `~` stands for. The demo has a home of its own. */
  readonly home: string;
  readonly #journal: Journal;
  readonly #agents: AgentCatalog;

  constructor(journal: Journal, agents: AgentCatalog, home: string) {
    this.home = home;
    this.#journal = journal;
    this.#agents = agents;
  }

  async inspect(typed: string, agentId: string, account?: string): Promise<FolderInfo> {
    const agent = this.#agents.get(agentId);
    const path = await resolveFolder(typed, this.home);
    const { files, trustedInAgent, ...found } = await agent.inspectFolder(path);
    // An account has rules of its own. Trust is the same for all, so that changing the account can't add it.
    const { allowRules } = account ? await this.#agents.get(agentId, account).inspectFolder(path) : found;
    const folders = withinRepository(path);
    // Having nothing to trust is not being trusted: an agent would load configuration that appears later.
    const trustedFolder = folders.find((folder) => this.#journal.isFolderTrusted(folder));
    // Trust covers the files that the person was shown, and not those of a project further down.
    const covered = trustedFolder && (await agent.inspectFolder(trustedFolder)).files;
    const trusted =
      trustedInAgent ||
      (Array.isArray(covered) && files.every((file) => covered.includes(file))) ||
      (await this.#inheritsTrust(path, folders.at(-1) ?? path, files, agentId));
    const inRepository = repositoryRoot(path) !== undefined;
    return {
      path,
      config: files,
      trusted,
      inRepository,
      allowRules: [...allowRules.person, ...(trusted ? allowRules.folder : [])],
    };
  }

  /** A worktree is trusted where the same folder of its repository is, for the same configuration files. */
  async #inheritsTrust(path: string, root: string, files: string[], agentId: string): Promise<boolean> {
    const main = await mainCheckout(root);
    if (!main || this.#journal.workspaces.get(root).fromFork) return false;
    const inMain = (file: string) => (contains(root, file) ? join(main, relative(root, file)) : file);
    const twin = await this.inspect(inMain(path), agentId).catch(() => undefined);
    return !!twin?.trusted && files.every((file) => twin.config.includes(inMain(file)));
  }

  resolve(typed: string): Promise<string> {
    return resolveFolder(typed, this.home);
  }

  async trust(typed: string): Promise<void> {
    this.#journal.trustFolder(await resolveFolder(typed, this.home));
  }
}

export function expandHome(typed: string, home: string): string {
  return typed.replace(/^~(?=$|[\\/])/, () => home);
}

async function resolveFolder(typed: string, home: string): Promise<string> {
  const path = expandHome(typed, home);
  if (!isAbsolute(path)) throw new Refusal("invalid", `"${typed}" is not a full path. Start it with / or ~.`);
  const real = await realpath(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === "ENOENT") throw new Refusal("not-found", `The folder ${path} does not exist.`);
    throw cannotRead(path, error);
  });
  if (!(await isFolder(real))) throw new Refusal("invalid", `${path} is a file, not a folder.`);
  return real;
}

export async function listFolder(home: string, typed = "~"): Promise<FolderListing> {
  const path = await resolveFolder(typed, home);
  const entries = await readdir(path, { withFileTypes: true }).catch((error) =>
    Promise.reject(cannotRead(path, error)),
  );
  const names: string[] = [];
  for (const entry of entries) {
    if (entry.name.startsWith(".")) continue;
    if (entry.isDirectory() || (entry.isSymbolicLink() && (await isFolder(join(path, entry.name))))) {
      names.push(entry.name);
    }
  }
  names.sort(new Intl.Collator(undefined, { numeric: true }).compare);
  return {
    path,
    parent: selfAndParents(path)[1] ?? null,
    folders: names.slice(0, LISTED_FOLDERS).map((name) => ({ name, path: join(path, name) })),
    clipped: names.length > LISTED_FOLDERS,
  };
}

function cannotRead(path: string, error: unknown): Refusal {
  return new Refusal("unavailable", `The folder ${path} can't be read: ${messageOf(error)}`);
}

async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

/** The folder and its parents up to the root of its repository. Outside one, the folder alone. */
export function withinRepository(path: string): string[] {
  const folders = selfAndParents(path);
  return folders.slice(0, folders.indexOf(repositoryRoot(path) ?? path) + 1);
}
