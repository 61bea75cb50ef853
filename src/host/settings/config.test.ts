import { lstatSync, mkdtempSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { followConfig, getSetting, readConfig, setSetting } from "./config.ts";

const folder = mkdtempSync(join(tmpdir(), "reins-config-"));
afterAll(() => rmSync(folder, { recursive: true }));

let count = 0;
function saved(content?: string | Buffer) {
  const file = join(folder, `${count++}.json`);
  if (content !== undefined) writeFileSync(file, content);
  return file;
}

test.each([undefined, "", " \r\n", "// nothing yet", "{}"])("%j gives the defaults, and can be set", (content) => {
  const file = saved(content);
  expect(readConfig(file)).toEqual({ idleMinutes: 5, autoResume: true, keepAwake: true, agents: {} });
  expect(getSetting(file, "agents.claude.mode")).toBe("ask");
  expect(setSetting(file, "agents.claude.mode", "bypassPermissions")).toBe("full");
  expect(readConfig(file).agents.claude.mode).toBe("full");
  expect(statSync(file).mode & 0o777).toBe(0o600);
});

test("a file as people save it is read, and keeps its comments and line ends when set", () => {
  const file = saved(
    '\uFEFF{\r\n  // mine\r\n  "agents": { "claude": { "mode": "Accept Edits", }, },\r\n  "port": "8080", // proxy\r\n}\r\n',
  );
  expect(readConfig(file)).toEqual({
    port: 8080,
    idleMinutes: 5,
    autoResume: true,
    keepAwake: true,
    agents: { claude: { mode: "edits" } },
  });
  expect(setSetting(file, "idleMinutes", "0.5")).toBe(0.5);
  const text = readFileSync(file, "utf8");
  expect(text).toContain("// mine\r\n");
  expect(text).toContain('"port": "8080", // proxy\r\n');
  expect(text).not.toMatch(/[^\r]\n/);
});

test.each([
  ['{\n"port": 1\n"idleMinutes": 2}', /line 3: Comma expected/],
  ['{\n"port": 1', /line 2: Close brace expected at the end/],
  ['{\n"prot": 1}', /line 2: Unknown setting "prot".*port/],
  ['{"agents": {\n"cluade": {}}}', /line 2: Unknown setting "agents.cluade"/],
  ['{"agents": {"mine": {\n"command": "mine --acp"}}}', /line 2: agents.mine.command: .*arguments go in "args"/],
  ['{"agents": {"Mine": {"command": "mine"}}}', /agents.Mine: An id has small letters/],
  ['{"agents": {"codex": {\n"comand": "x"}}}', /line 2: Unknown setting "agents.codex.comand".*command/],
  ['{"agents": {"codex": {"modes": {\n"safe": "x"}}}}', /agents.codex.modes.*plan, ask/],
  ['{"agents.claude.mode": "ask"}', /nested objects/],
  ['{"agents": {"claude": {"mode": "ask",\n"mode": "full"}}}', /line 2: "mode" is given twice/],
  ['{"agents": {"claude": {\n\n"mode": "plan"}}}', /line 3: agents.claude.mode: Plan can't be saved/],
  ['{"port": 70000}', /port: Use a whole number from 0 to 65535/],
  ["[]", /Expected an object/],
  [Buffer.from("\uFEFF{}", "utf16le"), /UTF-8/],
])("%j is refused with its cause, and is not overwritten", (content, cause) => {
  const file = saved(content);
  expect(() => readConfig(file)).toThrow(cause);
  expect(() => setSetting(file, "idleMinutes", "1")).toThrow(file);
  expect(readFileSync(file)).toEqual(Buffer.from(content));
});

test("a wrong key or value is refused", () => {
  const file = saved();
  expect(() => setSetting(file, "agents.claude.mode", "plan")).toThrow("Plan can't be saved");
  expect(() => setSetting(file, "agents.claude.mode", "yolo")).toThrow('Unknown mode "yolo"');
  expect(() => setSetting(file, "idleMinutes", "soon")).toThrow("number of minutes");
  expect(() => setSetting(file, "mode", "ask")).toThrow("agents.claude.mode");
  expect(() => getSetting(file, "constructor")).toThrow("Unknown setting");
});

test("setting a key mends its wrong value, and an empty value puts the default back", () => {
  const file = saved('{"idleMinutes": "soon"}');
  expect(setSetting(file, "idleMinutes", "9")).toBe(9);
  expect(setSetting(file, "idleMinutes", "")).toBe(5);
});

test("a followed file is parsed once for each change, and keeps its last values while it is broken", () => {
  const file = saved('{"idleMinutes": 1}');
  const current = followConfig(file);
  expect(current()).toBe(current());
  const after = ['{"idleMinutes": 2}', "{", '{"idleMinutes": 3}'].map((text) => {
    writeFileSync(file, text);
    return current().idleMinutes;
  });
  expect(after).toEqual([2, 2, 3]);
});

test("a linked file stays linked", () => {
  const [target, link] = [saved("{}"), saved()];
  symlinkSync(target, link);
  setSetting(link, "port", "1234");
  expect(lstatSync(link).isSymbolicLink()).toBe(true);
  expect(readConfig(target).port).toBe(1234);
});
