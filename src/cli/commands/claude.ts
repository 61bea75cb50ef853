import type { Agent, SessionSummary } from "../../agents/agent.ts";
import { claudeAgent } from "../../agents/claude/agent.ts";
import { claudeBinary } from "../../agents/claude/binary.ts";
import { captureFlags, compareFlags, mergeFlags } from "../../agents/claude/flags.ts";
import { ClaudeArguments } from "../../agents/claude/terminal/arguments.ts";
import { enter, narrower, startingMode } from "../../core/modes.ts";
import { readConfig } from "../../host/settings/config.ts";
import { spawnAgent } from "../../keeper/process.ts";
import type { Mode } from "../../protocol/mode.ts";
import { confirm } from "../confirm.ts";
import { paths, refuseInsideChat, withHost } from "../connection.ts";
import { EXIT, warn } from "../output.ts";
import { driveFromTerminal, type Target } from "../terminal/hand-off.ts";
import { runOnScreen } from "../terminal/screen.ts";

export async function run(typed: string[]): Promise<void> {
  // Its flags could start an agent with more access than this one has.
  refuseInsideChat("start Claude Code through Reins");
  const { env, stdin, stdout } = process;
  const args = new ClaudeArguments(typed);
  // Without a terminal, Claude Code prints its reply and exits.
  if (args.passesThrough || !stdin.isTTY || !stdout.isTTY) {
    process.exitCode = (await runOnScreen({ command: claudeBinary(), args: typed, env }, process.cwd()).exited).code;
    return;
  }
  const flags = await captureFlags(args, process.cwd());
  const agent = claudeAgent({ env, spawn: spawnAgent });
  const session = await namedSession(agent, args);
  if (!args.has("--fork-session")) {
    process.exitCode = await driveFromTerminal(agent, { session: session?.id, mode: args.mode, flags }, typed);
    return;
  }
  if (!session && args.choosesSession && !(await mayLoseRestrictions(agent, flags))) {
    process.exitCode = EXIT.failed;
    return;
  }
  // Which session a picker will copy can't be known, so the copy must not get a wide default.
  const unknown = args.choosesSession ? "ask" : undefined;
  const target = session ? await forkTarget(agent, session, args.mode, flags) : { mode: args.mode ?? unknown, flags };
  process.exitCode = await driveFromTerminal(
    agent,
    target,
    session ? ["--fork-session", "--resume", session.id, ...args.withoutSession()] : typed,
  );
}

/** Claude Code's own `--continue` passes over sessions that Reins began. Anything but an id is left to its picker. */
async function namedSession({ sessions }: Agent, args: ClaudeArguments): Promise<SessionSummary | undefined> {
  const id = args.value("--resume");
  if (id) return (await sessions.find(id)).find((found) => found.id === id);
  if (!args.has("--continue")) return undefined;
  return (await sessions.list(process.cwd())).sort((a, b) => b.updatedAt - a.updatedAt)[0];
}

/** A copy from the picker can't take its source's flags, so the person is asked if a chat here has restrictions. */
async function mayLoseRestrictions(agent: Agent, flags: string[]): Promise<boolean> {
  const kept = await withHost(async (client) => {
    const chats = (await client.call("chat/list", { all: true })).filter(
      (chat) =>
        chat.agent === agent.id && [chat.cwd, chat.launchedIn?.cwd, chat.worktree?.source].includes(process.cwd()),
    );
    return Promise.all(chats.map(({ id }) => client.call("terminal/flags", { chat: id })));
  }).catch(() => []);
  const lost = new Set(kept.flatMap((each) => compareFlags(each, flags).lacks));
  if (!lost.size) return true;
  warn(`A chat in this folder is restricted by ${[...lost].join(", ")}. A copy from the picker would not be.`);
  warn("To keep that, copy it with `reins fork CHAT`, or give --resume its session's id.");
  return confirm("Go on to the picker?");
}

async function forkTarget(
  agent: Agent,
  session: SessionSummary,
  named: Mode | undefined,
  flags: string[],
): Promise<Target> {
  const chats = await withHost((client) => client.call("chat/list", { all: true })).catch(() => []);
  const chat = chats.find(({ agentSessionId }) => agentSessionId === session.id);
  const saved = readConfig(paths.config).agents[agent.id]?.mode;
  if (!chat) {
    const recorded = await agent.sessions.recordedMode(session);
    return { mode: startingMode({ how: "import", saved, named, fork: true, recorded }).mode, flags };
  }
  const source = enter(chat, narrower(chat.mode, chat.terminal?.pendingMode ?? chat.mode));
  const { mode, timeLimits } = startingMode({ how: "fork", saved, named, source, sameAgent: true });
  const kept = await withHost((client) => client.call("terminal/flags", { chat: chat.id }));
  return { mode, timeLimits, flags: mergeFlags(kept, flags) };
}
