import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { promisify } from "node:util";
import { writeFiles } from "../../src/demo/repository.ts";
import type { TestChat } from "./chat.ts";
import { Desk } from "./desk.ts";
import { isAlive } from "./processes.ts";
import { until } from "./until.ts";
import type { World } from "./world.ts";

const CLAUDE = createRequire(import.meta.url).resolve(
  `@anthropic-ai/claude-agent-sdk-${process.platform}-${process.arch}/claude`,
);

export type Outside = { id: string; cwd: string };

/** One turn of the real agent, with no Reins around it. */
async function runClaude(world: World, cwd: string, args: string[]) {
  const running = promisify(execFile)(CLAUDE, ["--print", ...args], { env: world.env, cwd, timeout: 90_000 });
  running.child.stdin.end();
  await running;
}

export async function outsideSession(world: World, prompt: string, mode = "default"): Promise<Outside> {
  const session = { id: randomUUID(), cwd: await world.repository() };
  await runClaude(world, session.cwd, [prompt, "--session-id", session.id, "--permission-mode", mode]);
  return session;
}

export function continueOutside(world: World, { id, cwd }: Outside, prompt: string, ...args: string[]) {
  return runClaude(world, cwd, [prompt, "--resume", id, "--permission-mode", "default", ...args]);
}

/** A repository in which the terminal UI comes up with no question, and the person's settings. */
export async function trustedFolder(world: World, settings: object = {}) {
  const cwd = await world.repository();
  const record = join(world.env.CLAUDE_CONFIG_DIR, ".claude.json");
  // A UI that was killed as an earlier test ended may have left this, and the next would wait for it as it exits.
  rmSync(`${record}.lock`, { recursive: true, force: true });
  const known = existsSync(record) ? JSON.parse(readFileSync(record, "utf8")) : {};
  await writeFiles(world.env.CLAUDE_CONFIG_DIR, {
    "settings.json": JSON.stringify({ skipDangerousModePermissionPrompt: true, ...settings }),
    ".claude.json": JSON.stringify({
      ...known,
      // Such kills also count as failed starts, and after two the UI changes to a renderer that leaves old text behind.
      fullscreenBootPending: undefined,
      fullscreenBootStrikes: undefined,
      fullscreenAutoDisabled: undefined,
      hasCompletedOnboarding: true,
      theme: "dark",
      customApiKeyResponses: { approved: [world.env.ANTHROPIC_API_KEY.slice(-20)] },
      projects: { ...known.projects, [cwd]: { hasTrustDialogAccepted: true } },
    }),
  });
  return cwd;
}

/** The agent's own terminal UI in a new repository, past its dialogs and ready for a prompt. */
export async function terminalSession(world: World, ...args: string[]) {
  const session = { id: randomUUID(), cwd: await trustedFolder(world) };
  const terminal = new Desk(CLAUDE, ["--session-id", session.id, ...args], { env: world.env, cwd: session.cwd });
  await terminal.ready();
  return { ...session, terminal };
}

/** It looks no deeper than it must, as a running agent makes and removes other folders. */
export function transcriptPath(world: World, session: string) {
  const projects = join(world.env.CLAUDE_CONFIG_DIR, "projects");
  const names = existsSync(projects) ? readdirSync(projects) : [];
  return names.map((name) => join(projects, name, `${session}.jsonl`)).find((path) => existsSync(path));
}

export function transcriptText(world: World, session: string) {
  const path = transcriptPath(world, session);
  return path ? readFileSync(path, "utf8") : "";
}

/** Waits until the host knows the chat's session, and its transcript has the text. In mid-turn, both come late. */
export async function saved(world: World, chat: TestChat, text: string) {
  const { agentSessionId } = await chat.until((state) => state.agentSessionId);
  await until(() => transcriptText(world, agentSessionId).includes(text));
  return agentSessionId;
}

/** The pids of the agents that are up, by the note that each keeps of itself. */
export function runningAgents({ env }: World) {
  const folder = join(env.CLAUDE_CONFIG_DIR, "sessions");
  const notes = existsSync(folder) ? readdirSync(folder).filter((name) => /^\d+\.json$/.test(name)) : [];
  return notes.map((name) => Number.parseInt(name, 10)).filter(isAlive);
}
