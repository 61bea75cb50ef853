import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { program } from "./program.ts";

/** Scripts rely on these, so more may be added and none may go. */
const ON_THIS_MACHINE = {
  start: "--port --listen --public-url --relay --detach --no-open",
  stop: "",
  restart: "",
  demo: "",
  doctor: "",
  config: "",
  claude: "",
  terminal: "",
  connect: "--name",
  relay: "--port --listen --redis",
};
const ON_ANY_HOST = {
  status: "",
  new: "--agent --cwd --mode --model --like --trust --worktree",
  send: "--steer --id",
  wait: "--timeout",
  follow: "",
  list: "",
  show: "",
  answer: "--allow --remember --mode --deny --message --choice",
  mode: "--for",
  model: "",
  interrupt: "",
  sleep: "",
  fork: "--at --agent --mode",
  rewind: "",
  sessions: "--cwd",
  import: "--fork --mode",
  search: "",
  export: "",
  archive: "",
  delete: "",
  diff: "",
  undo: "--yes",
  ledger: "",
  pair: "--role",
  devices: "",
  revoke: "",
  commands: "",
  setup: "",
  check: "",
  pr: "--draft",
  run: "",
  shell: "",
  dev: "--stop",
  ports: "",
  forward: "--local",
};

const flagsOf = (command) => command?.options.map(({ long }) => long);

test.each(Object.entries({ ...ON_THIS_MACHINE, ...ON_ANY_HOST }))("reins %s keeps its flags", (name, own) => {
  const flags = flagsOf(program.commands.find((command) => command.name() === name));
  expect(flags).toEqual(expect.arrayContaining(["--json", ...(own.match(/\S+/g) ?? [])]));
  expect(flags.includes("--host")).toBe(name in ON_ANY_HOST);
});

test("the manual has every command and flag", () => {
  const read = (page) => readFileSync(new URL(`../../docs/reference/${page}.md`, import.meta.url), "utf8");
  const manual = read("commands") + read("remote");
  const listed = program.createHelp().visibleCommands(program);
  const terms = listed.flatMap((command) => [`reins ${command.name()}`, ...flagsOf(command)]);
  expect(terms.filter((term) => !new RegExp(`${term}(?![\\w-])`).test(manual))).toEqual([]);
});
