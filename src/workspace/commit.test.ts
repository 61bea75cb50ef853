import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { recordedFolder } from "../../tests/support/recorded-folder.ts";

const START = "git add -A; git commit -qm start";
const hook = (name: string, script: string) =>
  `printf '#!/bin/sh\\n%s\\n' '${script}' > .git/hooks/${name}; chmod +x .git/hooks/${name}`;
/** Prints only the lines that a diff adds or removes. */
const lines = (args: string) => `git diff -U0 ${args} | grep '^[-+][^-+]' | tr '\\n' ' '`;

test.each([
  ["", "."],
  ["git config core.autocrlf true", "."],
  ["rm -r .git; git init -q -b main --object-format=sha256", "."],
  ["mkdir app; cd app", "app"],
])("a commit takes only the lines shown, and keeps the rest staged or not (%s)", async (setup, within) => {
  const end = setup.includes("crlf") ? "\\r" : "";
  const { sh, read, turn, preview, commit } = await recordedFolder(
    `${setup}\nseq 30 | sed 's/$/${end}/' > f; ${START}; sed -i 2s/2/staged/ f; git add f; sed -i 29s/29/debug/ f`,
    within,
  );
  await turn("sed -i 15s/15/agent/ f; echo made > 'new *'");
  const [onDisk, objects] = [read("f"), sh("git count-objects")];
  expect((await preview()).files[0]).toMatchObject({ path: "f", added: 1, removed: 1, state: "ready" });
  expect(sh("git count-objects")).toBe(objects);
  await commit(["f", "new *"]);
  expect(sh(lines("HEAD~ HEAD"))).toBe("-15 +agent +made ");
  expect([sh(lines("--cached")), sh(lines("")), read("f")]).toEqual(["-2 +staged ", "-29 +debug ", onDisk]);
  expect((await preview()).files.map(({ state }) => state)).toEqual([
    "committed",
    expect.stringMatching(/committed|unchanged/),
  ]);

  await turn("sed -i 15s/agent/again/ f; rm new*");
  await commit(["f", "new *"]);
  expect(sh(lines("HEAD~ HEAD"))).toBe("-agent +again -made ");
});

test("a file whose lines can't be told apart is refused by name, and nothing changes", async () => {
  const { sh, turn, preview, commit, contents } = await recordedFolder(`seq 9 | tee mixed staged fine > gone; ${START}
    sed -i 5s/5/mine/ mixed gone staged; git add staged; seq 9 > staged; echo notes > loose`);
  await turn("sed -i 5s/$/x/ mixed staged fine; echo more >> loose; rm gone");
  const blocked = (await preview()).files.filter(({ state }) => state === "blocked").map(({ path }) => path);
  expect(blocked).toEqual(["gone", "loose", "mixed", "staged"]);
  const before = contents(".git");
  await expect(commit(["fine", "mixed", "staged"])).rejects.toThrow(/\nmixed: Its lines.*\nstaged: A different/);
  expect(contents(".git")).toEqual(before);
  await commit(["fine"]);
  expect(sh("git show :staged")).toContain("mine");
});

test("a rename leaves the person's edits uncommitted, and files and folders can swap", async () => {
  const { sh, turn, commit } =
    await recordedFolder(`seq 30 > old; seq 50 90 > tracked; mkdir a; echo 1 > a/in; echo 2 > b
    ${START}; sed -i 29s/29/debug/ old`);
  await turn(`mv old new; git mv tracked moved; sed -i 1s/.*/agent/ new moved; chmod +x moved
    rm -r a b; mkdir b; echo 3 > a; echo 4 > b/in`);
  await expect(commit(["b/in"])).rejects.toThrow("would also remove b,");
  await commit(["new", "moved", "a", "a/in", "b", "b/in"]);
  expect([sh("git status --short"), sh(lines(""))]).toEqual([" M new\n", "-29 +debug "]);
});

test("the first commit goes through a filter, and keeps a message that starts with #", async () => {
  const { sh, turn, commit } = await recordedFolder(
    "echo '*.up filter=up' > .gitattributes; git config filter.up.clean 'tr a-z A-Z'",
  );
  await turn("echo low > a.up; ln -s a.up link");
  await commit(["a.up", "link"], "#12 Begin");
  expect(sh("git show HEAD:a.up; git log --format=%s; git status -s")).toBe("LOW\n#12 Begin\n?? .gitattributes\n");
});

test.each(["true", "false"])("line endings are committed as git would commit them (autocrlf %s)", async (autocrlf) => {
  const { sh, turn, commit } =
    await recordedFolder(`printf 'a\\r\\n' > old; ${START}; git config core.autocrlf ${autocrlf}
    printf '*.t text\\n*.a text=auto\\n*.b binary\\n*.e eol=crlf\\n' > .gitattributes; ${START}`);
  await turn(`printf 'b\\r\\n' >> old; for end in t a b e x; do
    printf 'a\\r\\n' > plain.$end; printf 'a\\0\\r\\n' > nul.$end; printf 'a\\rb\\r\\n' > lone.$end; done`);
  const expected = sh("git add -A; git write-tree; git reset -q");
  await commit(sh("ls").trim().split("\n"));
  expect(sh("git rev-parse HEAD^{tree}")).toBe(expected);
});

test("a formatter's result is committed and staged, but a hook can't sweep in other work", async () => {
  const { sh, turn, preview, commit } = await recordedFolder(`seq 30 | tee f g > other; ${START}
    sed -i 29s/29/debug/ g; ${hook("pre-commit", "for f in $(git diff --cached --name-only); do sed -i s/ugly/neat/ $f; git add $f; done")}`);
  await turn("sed -i 1s/1/ugly/ f g");
  expect(await commit(["f"])).toMatchObject({ rewritten: ["f"] });
  expect([sh(lines("HEAD~ HEAD")), sh("git status --short")]).toEqual(["-1 +neat ", " M g\n"]);
  expect((await preview()).files[0].state).toBe("unchanged");
  await expect(commit(["g"])).rejects.toThrow("a hook staged changes to g");
  expect(sh("git rev-list --count HEAD; git status --short")).toBe("2\n M g\n");
});

test("a failing hook is quoted line by line, and a hook's background child is not waited for", async () => {
  const { sh, root, turn, commit } = await recordedFolder(
    `echo 1 > f; ${START}; ${hook("pre-commit", "echo one; echo two; exit 1")}`,
  );
  await turn("echo 2 | tee f > new");
  await expect(commit(["f", "new"])).rejects.toThrow("one\ntwo");
  expect(sh("git status --short; ls .git | grep reins || true")).toBe(" M f\n?? new\n");
  sh(hook("pre-commit", `(while [ -d ${root} ]; do sleep 0.1; done) &`));
  await commit(["f", "new"]);
  expect(sh("git status --short")).toBe("");
});

test("what the person stages while the hooks run stays staged", async () => {
  const meanwhile = hook("pre-commit", "unset GIT_INDEX_FILE; echo mine > f; git add f");
  const { sh, turn, commit } = await recordedFolder(`echo 1 | tee f > g; ${START}; ${meanwhile}`);
  await turn("echo 2 | tee f > g");
  await commit(["f", "g"]);
  expect(sh("git diff-files --name-only; git show HEAD:f :f")).toBe("2\nmine\n");
});

test("the index follows a commit of oddly named files, once an editor lets go of its lock", async () => {
  const lock = hook("post-commit", "touch .git/index.lock; (sleep 0.2; rm .git/index.lock) >/dev/null 2>&1 &");
  const { sh, turn, commit } = await recordedFolder(`echo 1 > 'é "\\'; ${START}; ${lock}`);
  await turn(`rm é*; echo 2 > "$(printf 'a\\tb\\nc')"`);
  await commit(['é "\\', "a\tb\nc"]);
  expect(sh("git status --short; git ls-files")).toBe('"a\\tb\\nc"\n');
});

test("a commit is refused if HEAD has moved since it was prepared, or during a merge", async () => {
  const { sh, turn, preview, commit } = await recordedFolder(`echo 1 | tee f > g; ${START}`);
  await turn("echo 2 > f");
  const plan = await preview();
  sh("echo 2 > g; git commit -qm Mine g");
  expect((await preview()).digest).not.toBe(plan.digest);
  await expect(commit(["f"], "Late", plan)).rejects.toThrow("since the preview");
  sh("git checkout -qb side HEAD~; echo 1 > h; git add h; git commit -qm Side; git merge -q --no-commit main");
  await expect(commit(["f"])).rejects.toThrow("A merge is under way");
});

test("the preview of a folder that is not trusted runs none of its programs", async () => {
  const { sh, root, turn, preview } = await recordedFolder(`echo '* filter=x' > .gitattributes; echo 1 > f; ${START}`);
  sh(`git config filter.x.clean "touch ${root}/ran; cat"; git config core.fsmonitor "touch ${root}/ran"`);
  await turn("echo 2 > f");
  expect((await preview(false)).files).toMatchObject([{ state: "ready" }]);
  expect(existsSync(join(root, "ran"))).toBe(false);
});
