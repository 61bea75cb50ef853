import { execFile } from "node:child_process";
import { dirname } from "node:path";
import { Refusal } from "../../protocol/refusal.ts";
import { findProgram } from "../../system/programs.ts";
import type { Environment } from "../../workspace/git.ts";

const TIMEOUT_MS = 60_000;
const OUTPUT_BYTES = 64 * 2 ** 20;
const EXIT_NOT_LOGGED_IN = 4;

/** The person's own settings could make `gh` ask, colour its JSON, or print its requests. */
const PLAIN_OUTPUT = {
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
  NO_COLOR: "1",
  GH_FORCE_TTY: undefined,
  CLICOLOR_FORCE: undefined,
  GH_DEBUG: undefined,
  DEBUG: undefined,
  GH_REPO: undefined,
};

/** `gh` is missing, or has no login for the host. */
export class GhUnusable extends Refusal {
  constructor(message: string) {
    super("unavailable", message);
  }
}

/** This is the person's own `gh`, for one host. Reins never sees its token. */
export class Gh {
  readonly #program: string;
  readonly #host: string;
  readonly #env: Environment;

  private constructor(program: string, host: string, env: Environment) {
    this.#program = program;
    this.#host = host;
    this.#env = { ...env, ...PLAIN_OUTPUT };
  }

  /** `gh` sends an enterprise token to any host that it is pointed at, so it is used only for hosts that it knows. */
  static async for(host: string, env: Environment): Promise<Gh> {
    const program = findProgram("gh", env);
    if (!program) throw new GhUnusable("GitHub's command line, `gh`, is not installed on the host's machine.");
    const gh = new Gh(program, host, env);
    const isKnown =
      host === "github.com" ||
      host === env.GH_HOST?.toLowerCase() ||
      (await gh.run(["config", "get", "user", "--host", host]).catch(() => "")).trim();
    if (isKnown) return gh;
    throw new GhUnusable(
      `\`gh\` has no login for ${host}. If that is GitHub, run \`gh auth login --hostname ${host}\`.`,
    );
  }

  run(args: string[], input = ""): Promise<string> {
    // It runs outside the repository, so that it starts no git that would obey the repository's settings.
    const options = { cwd: dirname(this.#program), env: this.#env, timeout: TIMEOUT_MS, maxBuffer: OUTPUT_BYTES };
    return new Promise((resolve, reject) => {
      const child = execFile(this.#program, args, { ...options, windowsHide: true }, (error, output, said) => {
        if (!error) return resolve(output);
        if (error.code === EXIT_NOT_LOGGED_IN || said.includes("HTTP 401")) {
          const login = `gh auth login --hostname ${this.#host}`;
          return reject(new GhUnusable(`\`gh\` is not logged in. Run \`${login}\` on the host's machine.`));
        }
        const message = error.killed
          ? `${this.#host} did not answer within a minute.`
          : `gh said: ${said.replace(/^gh: /, "").trim().slice(-2_000) || error.code}`;
        reject(new Refusal("unavailable", message));
      });
      child.stdin?.on("error", () => {}).end(input);
    });
  }

  api(path: string, ...flags: string[]): Promise<string> {
    return this.run(["api", "--hostname", this.#host, ...flags, path]);
  }

  /** Values travel as JSON on standard input, where `gh` reads no `@file` or placeholder into them. */
  async graphql(query: string, variables: object): Promise<unknown> {
    const args = ["api", "--hostname", this.#host, "--input", "-", "graphql"];
    return JSON.parse(await this.run(args, JSON.stringify({ query, variables }))).data;
  }
}
