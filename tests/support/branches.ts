import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { Repository } from "../../src/workspace/repository.ts";
import { checkout, IDENTITY } from "./checkout.ts";

/** Makes a repository on `main`, with a bare remote on disk, for the running test. */
export function projectWithRemote() {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "reins-branches-")));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: "1", ...IDENTITY };
  const top = checkout(root);
  top.sh(`git init -q --bare -b main remote.git; git init -q -b main main; cd main
    seq 1 20 > a.txt; echo b > b.txt; echo '*.env' > .gitignore; git add .; git commit -qm First
    git remote add origin ../remote.git; git remote set-url origin '${root}/remote.git'; git push -qu origin main`);

  function at(name: string) {
    const folder = checkout(join(root, name));
    return {
      ...folder,
      repository: (extra = {}) => Repository.find(folder.cwd, { ...env, ...extra }),
      commit: (script: string, message = "Work") => folder.sh(`${script}; git add -A; git commit -qm '${message}'`),
      id: (ref = "HEAD") => folder.sh(`git rev-parse '${ref}'`).trim(),
      status: () => folder.sh("git status --porcelain"),
    };
  }

  return {
    root,
    env,
    main: at("main"),
    remote: at("remote.git"),
    /** Adds a worktree on a new branch of the same name. */
    task(name: string, from = "main") {
      top.sh(`git -C main worktree add -q -b ${name} ../${name} ${from}`);
      return at(name);
    },
    /** Makes another person's clone. */
    colleague() {
      top.sh("git clone -q remote.git colleague");
      return at("colleague");
    },
  };
}
