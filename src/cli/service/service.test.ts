import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { ensureEnvironmentFile, readEnvironmentFile, serviceEnvironment } from "./environment-file.ts";

const folder = mkdtempSync(join(tmpdir(), "service-"));
afterAll(() => rmSync(folder, { recursive: true }));

test("credentials come back from the environment file as they were, and nothing else goes in", async () => {
  const file = join(folder, "fresh.env");
  const credentials = {
    ANTHROPIC_API_KEY: `a#b $c "d" \\n=`,
    https_proxy: "it's",
    CODEX_HOME: "/second account",
    GEMINI_API_KEY: "g",
  };
  const { copied } = await ensureEnvironmentFile(file, { ...credentials, HOME: folder, AWS_PROFILE: "other work" });
  expect(copied).toEqual(Object.keys(credentials));
  expect(readEnvironmentFile(file)).toEqual(credentials);
});

const AWS = { AWS_PROFILE: "work", AWS_REGION: "eu-west-1" };
const GOOGLE = { CLOUD_ML_REGION: "global", GOOGLE_APPLICATION_CREDENTIALS: "/key.json" };
const AZURE = { AZURE_CLIENT_ID: "id" };

test.each([
  ["BEDROCK", AWS],
  ["MANTLE", AWS],
  ["VERTEX", GOOGLE],
  ["FOUNDRY", AZURE],
])("CLAUDE_CODE_USE_%s brings its own cloud's variables, and no other's", async (id, own) => {
  const file = join(folder, `${id}.env`);
  const selects = { [`CLAUDE_CODE_USE_${id}`]: "1" };
  await ensureEnvironmentFile(file, { HOME: folder, ...selects, ...AWS, ...GOOGLE, ...AZURE });
  expect(readEnvironmentFile(file)).toEqual({ ...selects, ...own });
});

test("what an existing file lacks is named, and the service is not credited with it", async () => {
  const file = join(folder, "earlier.env");
  writeFileSync(file, "CLAUDE_CODE_USE_BEDROCK=1");
  const shell = { HOME: folder, CLAUDE_CODE_USE_BEDROCK: "1", ...AWS };
  expect(await ensureEnvironmentFile(file, shell)).toEqual({ copied: [], leftOut: Object.keys(AWS) });
  expect(await serviceEnvironment(file, shell)).toEqual({ HOME: folder, CLAUDE_CODE_USE_BEDROCK: "1" });
});

test("an environment file may be saved by any editor", () => {
  const file = join(folder, "edited.env");
  writeFileSync(file, '\uFEFFA=1\r\n  \r\n  # B=2\r\nexport C="x y"\r\nE=\r\nF = 5 # five\r\n# D=4');
  expect(readEnvironmentFile(file)).toEqual({ A: "1", C: "x y", E: "", F: "5" });
});
