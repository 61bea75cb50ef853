import { describe, test } from "vitest";
import { addSettings, gemini, opencode } from "../conformance/subjects.ts";
import { expectToResume, FIXTURES, upgradedWorld } from "../upgrade/upgraded-world.ts";

describe.each(FIXTURES)("a data folder of %s", (fixture) => {
  const world = upgradedWorld(fixture, [gemini, opencode]);

  test("the Gemini CLI chat resumes with its history and mode", async () => {
    // Gemini CLI would delete the recorded session once it is a month old.
    addSettings(world, ".gemini/settings.json", {
      general: { enableAutoUpdate: false, sessionRetention: { enabled: false } },
    });
    await expectToResume(world, "gemini");
  });

  test("the OpenCode chat resumes with its history and mode", () => expectToResume(world, "opencode"));
});
