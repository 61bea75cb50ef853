import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { until } from "../../tests/support/until.ts";
import { openInBrowser } from "./browser.ts";

const LINK = "http://localhost:4100/#pair=a&b";

// The openers are stand-ins, and what they should get is written from their documentation.
test.each([
  ["darwin", "osascript", `arguments:\nopen location "${LINK}"`],
  ["win32", "rundll32", `arguments: url.dll,FileProtocolHandler ${LINK}\n`],
])("on %s, %s gets the link", async (platform, opener, expected) => {
  const folder = mkdtempSync(join(tmpdir(), "opener-"));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  const script = '#!/bin/sh\n{ echo arguments: "$@"; /bin/cat; } > "$0.partial"\n/bin/mv "$0.partial" "$0.got"\n';
  writeFileSync(join(folder, opener), script, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  openInBrowser(LINK, folder, platform);
  const got = join(folder, `${opener}.got`);
  await until(() => existsSync(got));
  expect(readFileSync(got, "utf8")).toBe(expected);
});
