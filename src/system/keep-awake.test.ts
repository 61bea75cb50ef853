import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { KeepAwake } from "./keep-awake.ts";

function holding(platform, tool, script) {
  const folder = mkdtempSync(join(tmpdir(), "reins-awake-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, tool), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  const problems = [];
  const held = join(folder, "held");
  const awake = new KeepAwake({ PATH: folder, HELD: held }, (problem) => problems.push(problem), platform);
  vi.useFakeTimers({ toFake: ["setTimeout"] });
  awake.set(true);
  awake.set(true);
  vi.runAllTimers();
  vi.useRealTimers();
  return { awake, held, problems };
}

test.for([
  ["darwin", "caffeinate", /^-i \/bin\/cat\n$/],
  ["linux", "systemd-inhibit", /^--what=idle:sleep .* \/bin\/cat\n$/],
])("on %s, one %s runs until the work is over", async ([platform, tool, args]) => {
  const { awake, held } = holding(
    platform,
    tool,
    'echo "$@" >> "$HELD"; for last; do :; done; "$last"; /bin/rm "$HELD"',
  );
  await expect.poll(() => existsSync(held) && readFileSync(held, "utf8")).toEqual(expect.stringMatching(args));
  awake.set(false);
  await expect.poll(() => existsSync(held)).toBe(false);
});

test("a tool that refuses is reported", async () => {
  const { problems } = holding("linux", "systemd-inhibit", "echo Access denied >&2; exit 1");
  await expect.poll(() => problems.join()).toContain("Access denied");
});
