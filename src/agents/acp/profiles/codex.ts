import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import type { Mode } from "../../../protocol/mode.ts";
import { homeOf } from "../../../system/programs.ts";
import type { Environment } from "../../agent.ts";
import { jsonVariable } from "../../environment.ts";
import { fieldsOf } from "../../fields.ts";
import { parseToml } from "../../toml.ts";
import type { Profile } from "../profile.ts";
import { isLockedElsewhere } from "./codex-locks.ts";
import { isTranscriptGone, recordedMode, watchModes } from "./codex-records.ts";

const access = (mode: string) => ({ mode, collaboration_mode: "default" });

const sandbox = (level: string, approval: string, reviewer = "user") => [
  ...["--sandbox", level, "--ask-for-approval", approval],
  ...["--config", `approvals_reviewer="${reviewer}"`],
];

const TERMINAL_ACCESS: Record<Mode, string[]> = {
  plan: sandbox("read-only", "on-request"),
  ask: sandbox("read-only", "on-request"),
  edits: sandbox("workspace-write", "on-request"),
  auto: sandbox("workspace-write", "on-request", "auto_review"),
  full: sandbox("danger-full-access", "never"),
};

export const codex: Profile = {
  id: "codex",
  name: "Codex",
  command: "codex-acp",
  args: [],
  builtIn: true,
  fixes: {
    install: "Run `npm install -g @agentclientprotocol/codex-acp`, on Node 22.15 or later.",
    signIn: "Run `codex-acp cli login`.",
  },
  modes: {
    plan: {
      // Codex's plan mode is only an instruction to the model. The sandbox is what enforces it.
      options: { mode: "read-only", collaboration_mode: "plan" },
      summary: "Plans in a read-only sandbox. Anything that writes or uses the network asks first.",
    },
    ask: {
      options: access("read-only"),
      summary: "Commands run unasked in a read-only sandbox. Anything that writes or uses the network asks first.",
    },
    edits: {
      options: access("workspace-write"),
      summary: "Edits files and runs commands unasked, in a sandbox that writes only here and to temporary folders.",
    },
    auto: {
      options: access("agent"),
      summary: "As Accept edits, and Codex's reviewer decides what may leave the sandbox.",
    },
    full: { options: access("agent-full-access"), summary: "Runs anything unasked, with no sandbox." },
  },
  folderConfig: [".codex/config.toml", ".codex/hooks.json", ".codex/rules"],
  ownSettings,
  recordedMode: (env, session) => recordedMode(codexHome(env), session),
  isTranscriptGone: (env, session) => isTranscriptGone(codexHome(env), session),
  isLive: (env, session) => isLockedElsewhere(codexHome(env), session),
  environment(env, distrusted) {
    const config = jsonVariable(env, "CODEX_CONFIG");
    // codex-acp trusts every folder that nobody has ruled on.
    const projects = Object.fromEntries(distrusted.map((folder) => [folder, { trust_level: "untrusted" }]));
    return {
      // A session that is opened again would otherwise begin in Auto.
      INITIAL_AGENT_MODE: "read-only",
      ...(distrusted.length > 0 && { CODEX_CONFIG: JSON.stringify({ ...config, projects }) }),
    };
  },
  terminal: {
    store: codexHome,
    args: (session, mode, model) => [
      ...["cli", "resume", session, "--no-daemon", ...TERMINAL_ACCESS[mode]],
      ...(model ? ["--model", model] : []),
    ],
    watchModes: (env, session) => watchModes(codexHome(env), session),
  },
  quirks: {
    uniqueIds: true,
    commandsLinger: true,
    resumesAnywhere: true,
    plansApart: true,
    approvalPrompt: "Implement the approved plan.",
    notAPrompt: /^Implement the approved plan\.$/,
  },
};

function codexHome(env: Environment): string {
  return env.CODEX_HOME || join(homeOf(env), ".codex");
}

async function ownSettings(env: Environment, cwd: string) {
  const read = (...path: string[]) => readFile(join(codexHome(env), ...path), "utf8").catch(() => "");
  const { projects } = await parseToml(await read("config.toml"));
  const trustedInAgent = fieldsOf(fieldsOf(projects)[cwd]).trust_level === "trusted";
  const files = await readdir(join(codexHome(env), "rules")).catch(() => []);
  const text = await Promise.all(files.filter((file) => file.endsWith(".rules")).map((file) => read("rules", file)));
  const allowed = text.join("\n").matchAll(/^prefix_rule\(\s*pattern\s*=\s*(\[.*\]),\s*decision\s*=\s*"allow"/gm);
  return { trustedInAgent, rules: Array.from(allowed, ([, pattern]) => `prefix_rule(${pattern})`) };
}
