import { existsSync, mkdtempSync, readlinkSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkout } from "../../tests/support/checkout.ts";
import { guessOffer } from "../host/commands/offer.ts";
import { copyLocalFiles, localFiles } from "./local-files.ts";
import { Repository } from "./repository.ts";
import { workingTreeId } from "./working-tree.ts";
import { inspectWorktree, removeWorktree } from "./worktree.ts";

const env = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };

function project(tracked, untracked = []) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-local-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const main = checkout(join(root, "main"));
  for (const [name, text] of Object.entries(tracked)) main.write(name, text);
  main.sh("git init -q; git add -A; git commit -qm First; git worktree add -q ../other");
  for (const name of untracked) main.write(name, name);
  return { root, main, other: checkout(join(root, "other")), repository: () => Repository.find(main.cwd, env) };
}

const IGNORED = { ".gitignore": ".env*\nnode_modules/\ncerts/\n.claude/\n*.local.md\n*.log\n", "api/a.js": "" };

test("local files are the ignored ones that a pattern names, and the agents' own", async () => {
  const wanted = [".env", "api/.env", "new/.env", "certs/deep/a.pem", "CLAUDE.local.md", ".claude/skills/x/SKILL.md"];
  const unwanted = [
    ".env.prod",
    "node_modules/x/.env",
    "certs/a.txt",
    "a.log",
    "plain.pem",
    ".claude/worktrees/w/.env",
  ];
  const { repository } = project(IGNORED, [...wanted, ...unwanted, "new/plain", ".claude/worktrees/w/.git"]);
  expect(await localFiles(await repository(), [".env*", "!.env.prod", "# a.log", "*.pem "])).toEqual(wanted.toSorted());
  expect(await localFiles(await repository(), [])).toEqual([".claude/skills/x/SKILL.md", "CLAUDE.local.md"]);
  expect(await localFiles(await repository(), ["node_modules/x/"])).toContain("node_modules/x/.env");
});

test("a copy keeps permissions and links, replaces nothing, and leaves out what the worktree would commit", async () => {
  const { root, main, other } = project(IGNORED, [".env", ".env.mine", "secret", "certs/a.pem", ":é .log"]);
  main.sh("chmod 600 .env; ln -s ../shared .env.out; ln -s .env .env.in");
  other.sh("echo mine > .env.mine; ln -s .. certs");
  const paths = [".env", ".env.mine", ".env.out", ".env.in", "secret", "certs/a.pem", ":é .log"];
  expect(await copyLocalFiles(main.cwd, await Repository.find(other.cwd, env), paths)).toEqual({
    copied: [".env", ".env.out", ".env.in", ":é .log"],
    notIgnored: ["secret"],
  });
  expect(statSync(join(other.cwd, ".env")).mode & 0o777).toBe(0o600);
  expect([".env.out", ".env.in"].map((name) => readlinkSync(join(other.cwd, name)))).toEqual([
    `${root}/shared`,
    ".env",
  ]);
  expect([other.read(".env.mine"), existsSync(join(root, "a.pem"))]).toEqual(["mine\n", false]);
});

test("the offer follows the lockfiles, and names the ignored .env files", async () => {
  const files = { ...IGNORED, "pnpm-lock.yaml": "", "package-lock.json": "", "uv.lock": 'name = "pytest"' };
  const { main, repository } = project(files, [".env", "api/.env.local", "node_modules/x/.env"]);
  main.write("package.json", JSON.stringify({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }));
  expect(await guessOffer(await repository())).toEqual({
    commands: { setup: "pnpm install --frozen-lockfile && uv sync --frozen", check: "uv run pytest" },
    include: [".env", "api/.env.local"],
  });
  expect(await guessOffer(await project(IGNORED).repository())).toBeNull();
});

test("the working tree's id is that of a commit of everything, and taking it writes nothing", async () => {
  const { main, repository } = project({ ...IGNORED, a: "1" }, ["a.log"]);
  const id = async () => workingTreeId(await repository());
  expect(await id()).toBe(main.sh("git rev-parse HEAD^{tree}").trim());
  main.sh("printf 2 > a; echo new > b; rm api/a.js");
  const before = main.sh("git count-objects; cksum .git/index");
  const edited = await id();
  expect(main.sh("git count-objects; cksum .git/index")).toBe(before);
  expect(edited).toBe(main.sh("git add -A; git write-tree").trim());
});

test("a worktree's submodules count in its id, and keep it only while they hold work", async () => {
  const { main, other } = project({ a: "" });
  const git = "git -c protocol.file.allow=always";
  main.sh(`git clone -q . ../lib; ${git} submodule -q add ../lib deps/lib; git commit -qm Library`);
  other.sh(`git merge -q ${main.sh("git rev-parse HEAD").trim()}; ${git} submodule -q update`);
  const worktree = { path: other.cwd, branch: "other", source: main.cwd };
  const works = [
    ["touch new", "rm new"],
    ["echo x > a; git stash -q", "git stash drop -q"],
    ["git switch -qc own; git commit -q --allow-empty -m Own; git checkout -q HEAD~", "git branch -qD own"],
  ];
  const id = async () => workingTreeId(await Repository.find(other.cwd, env));
  const ids = [await id()];
  for (const edit of ["echo 1 > a", "echo 2 > a", "git checkout -q a"]) {
    other.sh(`cd deps/lib; ${edit}`);
    ids.push(await id());
  }
  expect(ids.map((each) => ids.indexOf(each))).toEqual([0, 1, 2, 0]);
  for (const [work, undo] of works) {
    other.sh(`cd deps/lib; ${work}`);
    expect((await inspectWorktree(worktree, env)).keptBecause, work).toContain("submodules");
    other.sh(`cd deps/lib; ${undo}`);
  }
  expect(await inspectWorktree(worktree, env)).toEqual({ state: "present", ignored: [] });
  await removeWorktree(worktree, env);
  expect(existsSync(other.cwd)).toBe(false);
  expect(main.sh("git submodule status")).toMatch(/^ \w+ deps\/lib/);
});
