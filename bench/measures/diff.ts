// `reins diff` after a turn that changed many files, beside `git diff` and the command's own start.
import { execFileSync } from "node:child_process";
import { REINS } from "../../tests/support/cli.ts";
import { type Bench, openWorld } from "../support/bench.ts";
import { inTurns } from "../support/timing.ts";

const LINES = 40;

export async function measure(bench: Bench) {
  const world = await openWorld(bench, { model: { record: false } });
  const views = { "`reins diff`": [], "`reins diff --uncommitted`": ["--uncommitted"] };
  for (const count of [1_000, 5_000]) {
    const textOf = (file) => Array.from({ length: LINES }, (_, line) => `Line ${line} of file ${file}\n`).join("");
    const files = Array.from({ length: count }, (_, file) => [`${file}.txt`, textOf(file)]);
    const cwd = await world.repository(Object.fromEntries(files));
    const chat = await world.newChat({ cwd, mode: "full" });
    await chat.turn("run for file in *.txt; do echo more >> $file; done");

    const run = (program: string, args: string[], expected: string) => {
      const start = performance.now();
      const output = execFileSync(program, args, { cwd, env: world.env, maxBuffer: 2 ** 30 });
      const time = performance.now() - start;
      const found = String(output).split(expected).length - 1;
      if (found < (expected === "+more" ? count : 1)) throw new Error(`It printed "${expected}" only ${found} times.`);
      return time;
    };
    const reins = (args: string[], expected: string) => run(process.execPath, [REINS, ...args], expected);
    const { git, start, ...times } = await inTurns(5, {
      git: () => run("git", ["diff"], "+more"),
      start: () => reins(["list"], chat.id.slice(0, 6)),
      ...Object.fromEntries(
        Object.entries(views).map(([what, flags]) => [what, () => reins(["diff", chat.id, ...flags], "+more")]),
      ),
    });
    for (const [what, value] of Object.entries(times)) {
      bench.report({
        what: `${what}, ${count} files, less its start`,
        value: value - start,
        unit: "ms",
        baseline: { what: "`git diff`", value: git },
        atMostTimes: 3,
      });
    }
  }
}
