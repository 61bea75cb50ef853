import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import type { CommandTexts, ProjectCommands } from "../../protocol/project-commands.ts";
import { ignoredEntries } from "../../workspace/local-files.ts";
import type { Repository } from "../../workspace/repository.ts";

type Guess = { file: string; setup: string; check?: string };

/** Within each language, the first file that exists decides. No set-up here rewrites its lockfile. */
const LANGUAGES: Guess[][] = [
  [
    { file: "pnpm-lock.yaml", setup: "pnpm install --frozen-lockfile", check: "pnpm test" },
    { file: "bun.lock", setup: "bun install --frozen-lockfile", check: "bun run test" },
    { file: "bun.lockb", setup: "bun install --frozen-lockfile", check: "bun run test" },
    { file: ".yarnrc.yml", setup: "yarn install --immutable", check: "yarn test" },
    { file: "yarn.lock", setup: "yarn install --frozen-lockfile", check: "yarn test" },
    { file: "package-lock.json", setup: "npm ci", check: "npm test" },
    { file: "npm-shrinkwrap.json", setup: "npm ci", check: "npm test" },
  ],
  [
    { file: "uv.lock", setup: "uv sync --frozen", check: "uv run pytest" },
    { file: "poetry.lock", setup: "poetry install", check: "poetry run pytest" },
    { file: "Pipfile.lock", setup: "pipenv sync --dev", check: "pipenv run pytest" },
  ],
  [{ file: "Cargo.lock", setup: "cargo fetch --locked", check: "cargo test" }],
  [{ file: "go.sum", setup: "go mod download", check: "go test ./..." }],
  [{ file: "Gemfile.lock", setup: "bundle install" }],
  [{ file: "composer.lock", setup: "composer install" }],
  [{ file: "mix.lock", setup: "mix deps.get", check: "mix test" }],
];

const ENV_FILE = /^(\.env(\..+)?|\.envrc|\.dev\.vars)$/;
const OFFERED_FILES = 50;

/** Guesses a project's commands from its lockfiles, and finds the ignored `.env` files that a worktree would lack. */
export async function guessOffer(repository: Repository): Promise<ProjectCommands["offer"]> {
  const { root } = repository;
  const guesses = LANGUAGES.flatMap((each) => each.find(({ file }) => existsSync(join(root, file))) ?? []);
  const checks = await Promise.all(guesses.map(async (guess) => ((await hasTests(root, guess)) ? guess.check : "")));
  const texts = { setup: guesses.map(({ setup }) => setup).join(" && "), check: checks.filter(Boolean).join(" && ") };
  const commands: CommandTexts = Object.fromEntries(Object.entries(texts).filter(([, text]) => text));
  const ignored = existsSync(join(root, ".worktreeinclude")) ? [] : await ignoredEntries(repository);
  const include = ignored.filter((path) => !path.endsWith("/") && ENV_FILE.test(basename(path)));
  return guesses.length || include.length ? { commands, include: include.slice(0, OFFERED_FILES) } : null;
}

async function hasTests(root: string, guess: Guess): Promise<boolean> {
  const read = (file: string) => readFile(join(root, file), "utf8").catch(() => "");
  if (guess.check?.endsWith("pytest")) return (await read(guess.file)).includes('"pytest"');
  if (!LANGUAGES[0]?.includes(guess)) return true;
  // The script that `npm init` writes only fails.
  return /"test"\s*:\s*"(?!echo \\"Error)/.test(await read("package.json"));
}
