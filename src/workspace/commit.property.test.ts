import { expect, test } from "vitest";
import { recordedFolder } from "../../tests/support/recorded-folder.ts";
import { overall } from "../core/attribution.ts";
import { describe, patchOf } from "./diffs.ts";

const FIRST = Number(process.env.SEED ?? 1);
const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 4) }, (_, at) => FIRST + at);
/** This one commits a rename, and then more lines of that file. */
const RENAME_THEN_LINES = 99;
const STEPS = 30;

/** Every line that is ever written is unique and names its writer, so a line in the wrong place gives itself away. */
test.each([...SEEDS, RENAME_THEN_LINES])(
  "a commit equals its preview, and keeps the person's index and files (seed %i)",
  async (seed) => {
    let state = seed * 7919;
    const below = (limit: number) => {
      state = (state * 48271) % 2147483647;
      return state % limit;
    };
    const pick = <Item>(items: Item[]) => items[below(items.length)];
    const folder = await recordedFolder(
      'for f in a b c d; do seq 40 | sed "s/^/base-$f-/" > $f; done; git add -A; git commit -qm start',
    );
    const { sh, turn, preview, commit, contents, store, changes } = folder;
    const file = () => pick(Object.keys(contents()).sort()) ?? "a";
    const edit = (line: string, path = file()) =>
      `touch ${path}; sed -i '${1 + below(40)}${pick(["c", "a"])}${line}' ${path}`;
    const linesOf = (args: string) => sh(`git grep -h -e '' ${args} || true`).split("\n").filter(Boolean);
    const minus = (some: string[], others: string[]) => some.filter((line) => !others.includes(line)).sort();
    const isPersons = (line: string) => line.startsWith("person");
    let commits = 0;

    async function commitSome() {
      const plan = await preview();
      const chosen = plan.files.filter(({ state }) => state === "ready" && below(4) > 0);
      if (!chosen.length) return;
      const [disk, head, index] = [contents(), linesOf("HEAD"), linesOf("--cached")];
      await commit(
        chosen.map(({ path }) => path),
        "Work",
        plan,
      );
      commits++;
      const [headNow, indexNow] = [linesOf("HEAD"), linesOf("--cached")];
      const [added, removed] = [minus(headNow, head), minus(head, headNow)];
      const names = chosen.flatMap(({ path, from }) => (from ? [path, from] : [path]));
      expect(sh("git diff --name-only --no-renames HEAD~ HEAD").trim().split("\n").sort()).toEqual(names.sort());
      const review = await describe(store, overall(changes));
      for (const { path, from = path, ...counts } of chosen) {
        const [before, after] = [linesOf(`HEAD~ -- ${from}`), linesOf(`HEAD -- ${path}`)];
        expect(counts).toMatchObject({ added: minus(after, before).length, removed: minus(before, after).length });
        // Review shows what a person saved between two turns that changed the file, and no other line of theirs.
        const parts = review.find(({ file }) => file.path === path)?.parts ?? [];
        const { patch } = await patchOf(store, parts[0]?.before ?? null, parts.at(-1)?.after ?? null);
        expect(minus(after, before).filter((line) => isPersons(line) && !patch.includes(`+${line}\n`))).toEqual([]);
      }
      expect(contents()).toEqual(disk);
      // What the person had staged is still staged, unless the commit itself has changed that line.
      const staged = minus(index, head).filter(isPersons);
      const replaced = minus(staged, indexNow);
      expect(replaced.filter((line) => Object.values(disk).some((text) => text.includes(`${line}\n`)))).toEqual([]);
      expect(minus(indexNow, [...index, ...added]).filter(isPersons)).toEqual([]);
      expect(minus(added, indexNow)).toEqual([]);
      expect(removed.filter((line) => indexNow.includes(line) && !Object.values(disk).join().includes(line))).toEqual(
        [],
      );
    }

    for (let step = 0; step < STEPS; step++) {
      const [agent, person] = [`agent-${step}`, `person-${step}`];
      const actions = [
        () => turn(edit(agent)),
        () => turn(`${edit(`${agent}-1`)}; ${edit(`${agent}-2`)}`),
        () => turn(`seq 40 | sed 's/^/${agent}-/' > made${step}`),
        () => turn(pick([`mv ${file()} moved${step}`, `rm ${file()}`, `chmod +x ${file()}`])),
        () => sh(edit(person)),
        () => sh(edit(person)),
        () => sh(`${edit(person, "a")}; git add a`),
        () => sh(`git add ${file()}`),
        () =>
          sh(
            `${pick(["git commit -qm Mine", "git reset -q", "git stash -q", "git stash -q && git stash pop -q"])} || true`,
          ),
        commitSome,
        commitSome,
      ];
      await pick(actions)();
    }
    await turn("echo agent-last > last");
    await commit(["last"]);
    await commitSome();
    expect(Number(sh("git rev-list --count --grep=Work HEAD"))).toBe(commits + 1);
  },
  120_000,
);
