import { mkdirSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, sep } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";

test("no code outside this folder asks which system it runs on", () => {
  const source = join(import.meta.dirname, "..");
  const asking = readdirSync(source, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.test)\.tsx?$/.test(file) && !file.startsWith(`system${sep}`))
    .filter((file) => /process\.platform|["'](win32|darwin)["']/.test(readFileSync(join(source, file), "utf8")));
  expect(asking).toEqual([]);
});

/** Modules that are imported after this take the machine for that system. */
function pretend(platform) {
  const real = process.platform;
  Object.defineProperty(process, "platform", { value: platform });
  onTestFinished(() => void Object.defineProperty(process, "platform", { value: real }));
  vi.resetModules();
}

test("on Windows, the host and the keeper each have a named pipe", async () => {
  pretend("win32");
  const { socket, keeper } = (await import("../client/paths.ts")).dataPaths({ REINS_HOME: tmpdir() });
  expect(socket).toMatch(/^\\\\\.\\pipe\\reins-\w{32}-host$/);
  expect(keeper).toBe(socket.replace(/host$/, "keep"));
});

test("on macOS, Sandbox hides the keychains and the browsers' profiles", async () => {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "mac-")));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const logins = ["Keychains", "Application Support/Google/Chrome"].map((name) => join(root, "Library", name));
  const cwd = join(root, "project");
  for (const folder of [...logins, cwd]) mkdirSync(folder, { recursive: true });
  pretend("darwin");
  const { sandboxPolicy } = await import("../agents/sandbox/policy.ts");
  const { hidden } = await sandboxPolicy({ HOME: root, REINS_HOME: join(root, ".reins") }, { cwd });
  expect(hidden).toEqual(expect.arrayContaining(logins));
});
