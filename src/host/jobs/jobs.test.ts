import { randomUUID } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "vite";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { isAlive } from "../../../tests/support/processes.ts";
import { until } from "../../../tests/support/until.ts";
import { writeFiles } from "../../demo/repository.ts";
import { Keeper } from "../../keeper/client.ts";
import { Jobs } from "./jobs.ts";

const root = mkdtempSync(join(tmpdir(), "reins-jobs-"));
const program = join(root, "keeper.mjs");

beforeAll(async () => {
  const ssr = join(import.meta.dirname, "../../keeper/keeper.ts");
  const options = { ssr, outDir: root, rolldownOptions: { output: { entryFileNames: "keeper.mjs" } } };
  await build({ configFile: false, publicDir: false, logLevel: "error", build: options });
});
afterAll(() => rmSync(root, { recursive: true }));

/** The folder is the data folder, the home and the working folder at once. */
function host(folder = mkdtempSync(join(root, "d"))) {
  const keeper = new Keeper({ socket: join(folder, "k"), recordFolder: join(folder, "runs"), program });
  const jobs = new Jobs(folder, keeper, { HOME: folder, PATH: `${folder}/host-bin:/usr/bin:/bin`, SHELL: "/bin/bash" });
  onTestFinished(() => keeper.endAllExcept([]));
  function start(...commands: string[]) {
    const id = randomUUID();
    jobs.start(id, { cwd: folder, commands, env: {} });
    return id;
  }
  async function run(...commands: string[]) {
    const id = start(...commands);
    return [(await jobs.ended(id)).exitCode, jobs.tail(id, 1_000)];
  }
  return { folder, jobs, start, run };
}

test("a job keeps its output in order, stops at the first failure, and gets no input", async () => {
  const { run } = host();
  expect(await run("echo é; echo b >&2; echo c # note")).toEqual([0, "é\nb\nc\n"]);
  expect(await run("true", "exit 3", "echo never")).toEqual([3, "$ true\n$ exit 3\n"]);
  expect(await run("printf 'Go on? '; read answer || read answer < /dev/tty")).toEqual([
    1,
    expect.stringContaining("Go on?"),
  ]);
});

test("a job finds what the person's shell would, and start-up files add nothing to its log or its result", async () => {
  const { folder, run } = host();
  await writeFiles(folder, {
    ".profile": "echo Welcome; export FROM_PROFILE=profile",
    ".bashrc": "case $- in *i*) ;; *) return ;; esac\nPATH=~/nvm:$PATH; nvm() { echo nvm; }; alias cat=false; cd /",
    "nvm/tool": "echo managed",
    "host-bin/tool": "echo stale",
    "host-bin/other": "echo other",
  });
  expect(await run("chmod +x nvm/* host-bin/*; echo $FROM_PROFILE | cat; nvm; tool; other")).toEqual([
    0,
    "profile\nnvm\nmanaged\nother\n",
  ]);
  writeFileSync(join(folder, ".bashrc"), "exec true");
  expect(await run("echo ran; exit 2")).toEqual([2, "ran\n"]);
});

test("the log is bounded, keeps its end, and tells a reader what it has dropped", async () => {
  const { jobs, start } = host();
  const id = start("seq 700000");
  await jobs.ended(id);
  let piece = await jobs.read(id, 0);
  expect(piece.skipped).toBe(true);
  let text = piece.text;
  while (!piece.exit) {
    piece = await jobs.read(id, piece.next);
    text += piece.text;
  }
  const numbers = text.trimEnd().split("\n").slice(1).map(Number);
  expect(numbers.every((number, index) => number === 700_000 - numbers.length + 1 + index)).toBe(true);
  expect(text.length).toBeGreaterThan(1_000_000);
  expect(text.length).toBeLessThan(2_000_000);
});

test("a job outlives its host, whether it ends before or after the next one comes", async () => {
  const first = host();
  const [early, late] = ["early", "late"].map((name) =>
    first.start(`echo a; until [ -e ${name} ]; do sleep 0.02; done; exit 4`),
  );
  for (const id of [early, late]) expect((await first.jobs.read(id, 0)).text).toBe("a\n");
  first.jobs.close();
  writeFileSync(join(first.folder, "early"), "");
  await until(() => existsSync(join(first.folder, "jobs", early, "exit.json")));

  const { jobs } = host(first.folder);
  expect(await jobs.recover()).toContain(`job-${late}`);
  writeFileSync(join(first.folder, "late"), "");
  for (const id of [early, late]) expect((await jobs.ended(id)).exitCode).toBe(4);
});

test("stopping a job ends its whole tree and runs no later command, and so does its own end", async () => {
  const { folder, jobs, start, run } = host();
  const id = start("sleep 600 & echo $!; sleep 600; touch later");
  const child = Number((await jobs.read(id, 0)).text);
  await jobs.stop(id);
  expect([(await jobs.ended(id)).exitCode, isAlive(child), existsSync(join(folder, "later"))]).toEqual([
    null,
    false,
    false,
  ]);
  expect(await run("nohup sleep 600 & echo $! > pid")).toEqual([0, ""]);
  expect(isAlive(Number(readFileSync(join(folder, "pid"), "utf8")))).toBe(false);
});
