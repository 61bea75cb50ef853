import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { providerProblem } from "./providers.ts";

const NO_MACHINE_ROLE = { AWS_EC2_METADATA_DISABLED: "true", METADATA_SERVER_DETECTION: "none" };
const BEDROCK = { CLAUDE_CODE_USE_BEDROCK: "1" };
const VERTEX = { CLAUDE_CODE_USE_VERTEX: "true" };
const PROFILES = { ".aws/config": "\uFEFF[profile work]\r\nregion = eu-west-1\r\n" };
const settings = (value) => ({ ".claude/settings.json": JSON.stringify(value) });

function problem(env, files = {}) {
  const HOME = mkdtempSync(join(tmpdir(), "providers-"));
  onTestFinished(() => rmSync(HOME, { recursive: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(HOME, name)), { recursive: true });
    writeFileSync(join(HOME, name), text);
  }
  return providerProblem({ HOME, USERPROFILE: HOME, ...NO_MACHINE_ROLE, ...env });
}

test("a provider that lacks something is told apart by what it lacks", async () => {
  expect(await problem(BEDROCK, PROFILES)).toMatch(/Bedrock.*AWS_PROFILE/);
  expect(await problem({ ...BEDROCK, AWS_PROFILE: "typo" }, PROFILES)).toContain('"typo"');
  expect(await problem({}, settings({ env: { CLAUDE_CODE_USE_BEDROCK: 1 } }))).toContain("Bedrock");
  expect(await problem(VERTEX)).toContain("Google credentials");
  expect(await problem({ ...VERTEX, GOOGLE_APPLICATION_CREDENTIALS: "/gone.json" })).toContain("/gone.json");
  expect(await problem({ CLAUDE_CODE_USE_FOUNDRY: "1" })).toContain("ANTHROPIC_FOUNDRY_RESOURCE");
});

test.each([
  [{ CLAUDE_CODE_USE_BEDROCK: "0" }, {}],
  [{ ...BEDROCK, AWS_PROFILE: "work" }, PROFILES],
  [{ ...BEDROCK, AWS_BEARER_TOKEN_BEDROCK: "dummy" }, {}],
  [{ ...BEDROCK, CLAUDE_CODE_SKIP_BEDROCK_AUTH: "1" }, {}],
  [BEDROCK, settings({ awsCredentialExport: "print-credentials" })],
  [VERTEX, { ".config/gcloud/application_default_credentials.json": "{}" }],
])("%o with %o is enough", async (env, files) => {
  expect(await problem(env, files)).toBeUndefined();
});
