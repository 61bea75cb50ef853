import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { Refusal } from "../protocol/refusal.ts";
import { type Environment, type GitOptions, git, gitEnvironment, NO_FILE, records, shown } from "./git.ts";
import { isUnlinked, repositoryRoot } from "./repository-root.ts";

/** Settings that name a program which a commit or a checkout would run, or may bring one in on another branch. */
const PROGRAMS =
  /^(filter\..*\.(clean|smudge|process)|includeif\..*|hook\..*\.command|gpg\..*(program|command)|core\.(hookspath|fsmonitor|sshcommand))$/;

/** Its `env` is added to the person's own. */
type Extra = Partial<GitOptions>;

/** This is the person's own repository, as seen from one folder in it. */
export class Repository {
  readonly cwd: string;
  readonly root: string;
  readonly gitDir: string;
  readonly #commonDir: string;
  readonly #env: Environment;
  #config: Record<string, string> = {};

  private constructor(cwd: string, root: string, gitDir: string, env: Environment) {
    this.cwd = cwd;
    this.root = root;
    this.gitDir = gitDir;
    const isLinked = basename(dirname(gitDir)) === "worktrees" && basename(gitDir) !== ".git";
    this.#commonDir = isLinked && existsSync(join(gitDir, "commondir")) ? dirname(dirname(gitDir)) : gitDir;
    this.#env = env;
  }

  static async find(cwd: string, hostEnv: Environment): Promise<Repository> {
    if (!existsSync(cwd)) throw new Refusal("not-found", `The folder ${cwd} no longer exists.`);
    const outside = new Refusal("unavailable", `The folder ${cwd} is not in a git repository.`);
    const root = repositoryRoot(cwd);
    if (!root) throw outside;
    const env = gitEnvironment(hostEnv);
    const { output } = await git(["rev-parse", "--is-inside-work-tree", "--show-cdup", "--absolute-git-dir"], {
      cwd,
      env,
    }).catch((error) => {
      if (!isUnlinked(root)) throw error;
      throw new Refusal("unavailable", `Git no longer knows this worktree. Its files are still in ${root}.`);
    });
    const [inside, up = "", ...gitDir] = output.toString().slice(0, -1).split("\n");
    if (inside !== "true") throw outside;
    return new Repository(cwd, resolve(cwd, up), gitDir.join("\n"), env);
  }

  /** Finds the repository of another folder, such as a submodule's, with the same environment. */
  at(cwd: string): Promise<Repository> {
    return Repository.find(cwd, this.#env);
  }

  /** Returns a copy that runs no hook, as one may call the scripts in files that nobody has reviewed. */
  withoutHooks(): Repository {
    const copy = new Repository(this.cwd, this.root, this.gitDir, this.#env);
    copy.#config = { "core.hooksPath": NO_FILE };
    return copy;
  }

  /** Runs no hook, monitor or transport. Only for commands that read no file's content, or with `withoutFilters`. */
  inert(args: string[], extra: Extra = {}) {
    const config = { "core.fsmonitor": "false", "core.hooksPath": NO_FILE, ...extra.config };
    return git(args, {
      cwd: this.cwd,
      ...extra,
      config,
      env: { ...this.#pinned(extra.cwd), ...extra.env, GIT_ALLOW_PROTOCOL: "none" },
    });
  }

  /** Runs git as the person's own command would run. */
  async run(args: string[], extra: Extra = {}) {
    const pinned = this.#pinned(extra.cwd);
    // A hook would inherit the pin, and git in any other folder would then write to this repository.
    const env = (await this.#hasHooks()) ? this.#env : pinned;
    const pointer = join(this.#commonDir, "commondir");
    if (existsSync(pointer)) {
      throw new Refusal("conflict", `${pointer} points git at another repository's settings. Remove it first.`);
    }
    const config = { ...extra.config, ...this.#config };
    return git(args, { cwd: this.cwd, ...extra, config, env: { ...env, ...extra.env } });
  }

  /**
   * A sandboxed command can put a `commondir` file in `.git` for as long as it runs. Git would follow that to settings
   * of the agent's, which name programs, so it is told where the settings are. A nested repository has others.
   */
  #pinned(cwd = this.cwd): Environment {
    return [this.cwd, this.root].includes(cwd) ? { ...this.#env, GIT_COMMON_DIR: this.#commonDir } : this.#env;
  }

  async #hasHooks(): Promise<boolean> {
    if ((await this.hooks()).length) return true;
    const args = ["config", "--get-regexp", "^(core\\.hookspath$|hook\\.)"];
    return !(await git(args, { cwd: this.cwd, env: this.#pinned(), answers: (code) => code === 1 })).code;
  }

  /** Returns what git prints, which is empty if its answer is no. */
  async ask(...args: string[]): Promise<string> {
    return (await this.inert(args, { answers: (code) => code === 1 })).output.toString().trim();
  }

  /** Returns the records that a command with `-z` prints, as bytes. Unless told otherwise, it runs at the root. */
  async list(args: string[], extra: Extra = {}): Promise<string[]> {
    return records((await this.inert(args, { cwd: this.root, ...extra })).output);
  }

  /** This is empty on a detached HEAD. */
  currentBranch(): Promise<string> {
    return this.ask("branch", "--show-current");
  }

  /** The repository's own settings that name a program. The person's global ones are theirs. */
  async programSettings(pattern = PROGRAMS): Promise<string[]> {
    const fields = await this.list(["config", "--list", "--show-scope", "--name-only", "-z"], { cwd: this.cwd });
    return fields.filter((key, index) => /^(local|worktree)$/.test(fields[index - 1] ?? "") && pattern.test(key));
  }

  async hooks(): Promise<string[]> {
    return (await readdir(join(this.#commonDir, "hooks")).catch(() => [])).filter((name) => !name.endsWith(".sample"));
  }

  /** Settings that turn the repository's own filters off. A filtered file may then look changed. */
  async withoutFilters(): Promise<Record<string, string>> {
    const filters = (await this.programSettings()).filter((key) => key.startsWith("filter."));
    const off = filters.map(shown);
    return Object.fromEntries(
      off.flatMap((key) => [
        [key, ""],
        [key.replace(/\w+$/, "required"), "false"],
      ]),
    );
  }
}

export function untrustedPrograms(action: string, programs: string[]): Refusal {
  const message = `${action} would run this repository's own programs (${programs.join(", ")}), and the folder is not trusted. Trust it first, with \`reins trust\`.`;
  return new Refusal("untrusted", message);
}
