import type { Mode } from "../../../protocol/mode.ts";
import type { Profile } from "../profile.ts";
import { geminiHome, ownSettings, planProblem, policyArgs } from "./gemini-settings.ts";

const APPROVAL_MODES: Partial<Record<Mode, string>> = { plan: "plan", edits: "auto_edit", full: "yolo" };

export const gemini: Profile = {
  id: "gemini",
  name: "Gemini CLI",
  command: "gemini",
  args: ["--acp"],
  builtIn: true,
  fixes: {
    install: "Run `npm install -g @google/gemini-cli`.",
    signIn: "Run `gemini` and sign in, or set GEMINI_API_KEY in a shell and run `reins restart` there.",
  },
  modes: {
    plan: {
      options: { mode: "plan" },
      summary: "Reads and writes its plan. It has no shell or MCP tools, and can't edit.",
    },
    ask: { options: { mode: "default" }, summary: "Reads and searches freely. Edits and commands ask first." },
    edits: { options: { mode: "autoEdit" }, summary: "Edits files and fetches pages unasked. Commands ask first." },
    full: { options: { mode: "yolo" }, summary: "Runs anything unasked." },
  },
  folderConfig: [".gemini", ".env"],
  ownSettings,
  guardArgs: policyArgs,
  planProblem,
  environment: (_env, distrusted) => ({
    // It refuses Accept edits and Full access in a folder that it does not trust.
    GEMINI_CLI_TRUST_WORKSPACE: String(distrusted.length === 0),
    // Otherwise it starts a second Node, only to give it a larger heap.
    GEMINI_CLI_NO_RELAUNCH: "true",
  }),
  terminal: {
    store: geminiHome,
    args: (session, mode, model) => [
      ...["--resume", session, "--approval-mode", APPROVAL_MODES[mode] ?? "default"],
      ...(model ? ["--model", model] : []),
    ],
  },
  quirks: {
    liveModes: true,
    uniqueIds: true,
    onlyLoads: true,
    modeInText: /^\[MODE_UPDATE\] (\w+)$/,
    planInTitle: /^Requesting plan approval for: (.+)$/,
    notAPrompt: /^(<session_context>|\[Function Response: )/,
  },
};
