import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { inSubfolder } from "./job-shell.ts";
import { findProgram, withoutShim } from "./programs.ts";
import { endWindowsTree, respellVariables } from "./windows.ts";

// These are recorded from npm 11's `cmd-shim`, which writes the same files on any system.
const HEAD = "@ECHO off\nGOTO start\n:find_dp0\nSET dp0=%~dp0\nEXIT /b\n:start\nSETLOCAL\nCALL :find_dp0\n";
const nativeShim = (target) => `${HEAD}"%dp0%\\${target}"   %*\n`;
const nodeShim = (target, flags = "") => `${HEAD}
IF EXIST "%dp0%\\node.exe" (
  SET "_prog=%dp0%\\node.exe"
) ELSE (
  SET "_prog=node"
  SET PATHEXT=%PATHEXT:;.JS;=;%
)

endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & "%_prog%" ${flags} "%dp0%\\${target}" %*
`;

const folder = mkdtempSync(join(tmpdir(), "npm prefix-"));
afterAll(() => rmSync(folder, { recursive: true }));
const find = (name) => findProgram(name, { PATH: folder }, true);

function install(name, text) {
  mkdirSync(dirname(join(folder, name)), { recursive: true });
  writeFileSync(join(folder, name), text.replaceAll("\n", "\r\n"), { mode: 0o755 });
}

test.each([[[]], [["--no-warnings"]]])(
  "an agent from npm runs with Node's flags %j and its arguments unchanged",
  (flags) => {
    install("agent", "#!/bin/sh\n");
    install("agent.cmd", nodeShim("node_modules\\@maker\\agent\\cli.js", flags.join(" ")));
    install(
      "node_modules/@maker/agent/cli.js",
      "console.log(JSON.stringify([process.execArgv, process.argv.slice(2)]))",
    );
    const given = ["a & b", "%PATH%", 'key="value"', ""];
    const { command, args } = withoutShim({ command: find("agent"), args: given });
    expect(JSON.parse(execFileSync(command, args, { encoding: "utf8" }))).toEqual([flags, given]);
  },
);

test("the shim of a native program leads to that program", () => {
  install("native.cmd", nativeShim("node_modules\\native\\native.exe"));
  expect(withoutShim({ command: find("native"), args: ["acp"] })).toEqual({
    command: join(folder, "node_modules/native/native.exe"),
    args: ["acp"],
  });
});

test("a program comes before a shim, and other scripts are not programs", () => {
  install("both.exe", "");
  install("both.cmd", nativeShim("other.exe"));
  install("own", "#!/bin/sh\n");
  install("own.cmd", "@echo hello\n");
  expect([find("both"), find("both.exe")]).toEqual([join(folder, "both.exe"), join(folder, "both.exe")]);
  expect(find("own")).toBeUndefined();
});

// Wine has the spellings that come out. The others are written from the documentation of Windows and of MSYS2.
test("variables get one spelling on Windows, and stay as they are elsewhere", () => {
  const env = { Path: "C:\\npm", COMSPEC: "cmd.exe", SystemRoot: "C:\\windows", windir: "C:\\windows" };
  respellVariables(env, "darwin");
  expect(Object.keys(env)).toEqual(["Path", "COMSPEC", "SystemRoot", "windir"]);
  respellVariables(env, "win32");
  expect(env).toEqual({ PATH: "C:\\npm", ComSpec: "cmd.exe", SystemRoot: "C:\\windows", windir: "C:\\windows" });
});

test("without taskkill, the process is ended all the same", async () => {
  const child = spawn(process.execPath, ["-e", "process.stdin.resume()"]);
  onTestFinished(() => void child.kill());
  const exited = once(child, "exit");
  await endWindowsTree(child, folder);
  expect(await exited).toEqual([null, "SIGKILL"]);
});

test("a check in a subfolder is quoted for the shell that runs it", () => {
  expect(inSubfolder("apps\\Jo's app", "npm test", "win32")).toBe(`cd "apps\\Jo's app" && npm test`);
  expect(inSubfolder("-a b", "npm test", "linux")).toBe("cd './-a b' && npm test");
});
