import { expect, test } from "vitest";
import { profileOf } from "./profiles/profiles.ts";
import { acpTerminal } from "./terminal.ts";

test("an agent that is run through a launcher gets its terminal UI through it too", async () => {
  const profile = profileOf("opencode", { command: process.execPath, args: ["agent.js", "acp", "--debug"] });
  const terminal = { store: () => "", args: (session) => ["--resume", session] };
  const launch = { sessionId: "s", mode: { mode: "ask" }, model: null };
  const { args } = await acpTerminal({ ...profile, terminal }, {}).prepare(launch);
  expect(args).toEqual(["agent.js", "--resume", "s"]);
  expect(profileOf("gemini", { args: ["gemini.js", "--acp", "--debug"] }).launcherArgs).toEqual(["gemini.js"]);
});
