import { randomUUID } from "node:crypto";
import type { Agent } from "../../agents/agent.ts";
import type { AgentTerminal } from "../../agents/terminal.ts";
import type { Client } from "../../client/client.ts";
import { launchSpecOf } from "../../core/chat/launch-spec.ts";
import { startingMode } from "../../core/modes.ts";
import { AccountAgents } from "../../host/accounts/account-agents.ts";
import { readConfig } from "../../host/settings/config.ts";
import type { Chat } from "../../protocol/chat.ts";
import { DEFAULT_SETTINGS } from "../../protocol/chat-settings.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { TerminalOpened, TerminalOpening } from "../../protocol/terminal.ts";
import { identify } from "../../system/process-table.ts";
import { newClient, OtherRelease, paths, withHost } from "../connection.ts";
import { shortId } from "../format/text.ts";
import { warn } from "../output.ts";
import { watchUntilClaimed } from "./live-view.ts";
import { SessionReporter, type TerminalEnd } from "./session-reporter.ts";

/** Says what the terminal runs next. With no `chat` and no `session`, the agent's own arguments decide. */
export type Target = Pick<
  TerminalOpening,
  "chat" | "session" | "mode" | "timeLimits" | "recorded" | "flags" | "dropFlags"
>;

/** Alternates between an agent's terminal UI and the live view. Resolves with the exit code. */
export async function driveFromTerminal(agent: Agent, first: Target, args: string[]): Promise<number> {
  const { terminal } = agent;
  if (!terminal) throw new Refusal("unavailable", `${agent.name} has no terminal UI that Reins can run.`);
  const client = newClient({ stable: true, reconnect: true });
  const accounts = new AccountAgents(process.env, () => readConfig(paths.config).agents);
  const terminalFor = (name: string | undefined) => (name && accounts.get(agent.id, name).terminal) || terminal;
  // A conversation that the UI goes on to has the account of the one before.
  let account: string | undefined;
  let target = first;
  let isFirst = true;
  let isWatching = false;
  let draft = "";
  try {
    for (;;) {
      const opening = { ...openingOf(agent.id, terminalFor(account), target), account };
      const claim = async (now: boolean) => (opened = await open(client, { ...opening, now }));
      let opened: TerminalOpened | undefined = isWatching ? undefined : await openFirst(client, opening);
      let chat: Chat | undefined = opened?.chat;
      const awaited = opened?.waitsFor ? opened.chat.id : isWatching && target.chat;
      if (awaited) {
        chat = await watchUntilClaimed({ client, chat: awaited, isWanted: !isWatching, claim });
        if (!chat) {
          warn(`To come back to it: reins terminal ${shortId(awaited)}`);
          return 0;
        }
      }
      const settings = opened?.settings ?? { ...DEFAULT_SETTINGS, terminalArgs: target.flags ?? [] };
      // The UI asks about the folder itself, so Reins's trust plays no part.
      const own = { settings, variables: opened?.variables, trusted: false };
      const spec = launchSpecOf({ ...(chat ?? (await chatWithoutHost(agent, opening))), ...own });
      if (opened) account = settings.account;
      const ui = terminalFor(account);
      const reporter = new SessionReporter(client, { ...opening, account, store: ui.store }, chat?.id);
      const end: TerminalEnd = await reporter.run(ui, { ...spec, args, isFirst, draft });
      draft = end.type === "exited" ? "" : reporter.draft;
      if (end.type === "exited") {
        if (end.problem) warn(`Reins did not follow this conversation to its end. ${end.problem}`);
        return end.code;
      }
      // A process that only picked a session has not used the person's prompt and mode.
      isFirst &&= end.type === "departed" && !end.wasUnderWay;
      isWatching = end.type === "handedOver";
      if (end.type === "handedOver") target = { chat: end.chat };
      else
        target = {
          session: end.session,
          recorded: end.recorded,
          mode: isFirst ? first.mode : end.mode,
          timeLimits: end.timeLimits,
          // A copy has all the flags of its source. Another conversation gets only those that were typed.
          flags: end.mode ? spec.terminalArgs : first.flags,
        };
    }
  } finally {
    client.close();
    if (draft) warn(`You had typed, and not sent:\n${draft}`);
  }
}

function openingOf(agent: string, { store }: AgentTerminal, target: Target): TerminalOpening {
  const wrapper = identify(process.pid) ?? { pid: process.pid, start: "" };
  return { ...target, stay: randomUUID(), wrapper, agent, store, cwd: process.cwd() };
}

async function open(client: Client, opening: TerminalOpening): Promise<TerminalOpened> {
  const opened = await withHost((host) => host.call("terminal/open", opening), { stable: true });
  client.wake();
  return opened;
}

/** A new conversation gets its chat once the UI is up. Only a chat that is named can't do without a host. */
async function openFirst(client: Client, opening: TerminalOpening): Promise<TerminalOpened | undefined> {
  try {
    await withHost(async () => client.wake());
  } catch (error) {
    // A host of another release might not keep this terminal's flags.
    if (opening.chat || error instanceof OtherRelease) throw error;
    warn(`${messageOf(error)}\nThe terminal goes on alone, and its chat appears when a host runs.`);
    return undefined;
  }
  return opening.chat || opening.session ? open(client, opening) : undefined;
}

async function chatWithoutHost(
  agent: Agent,
  { stay: id, cwd, session, mode: named, recorded, timeLimits }: TerminalOpening,
) {
  // Only the host knows the mode of a chat that continues the session, so it gets no more than Ask.
  const mode = startingMode(
    session
      ? {
          how: "import",
          saved: undefined,
          named,
          within: timeLimits,
          fork: false,
          recorded: recorded ?? (await agent.sessions.recordedMode({ id: session, cwd })),
        }
      : { how: "new", saved: readConfig(paths.config).agents[agent.id]?.mode, named, within: timeLimits },
  );
  return { ...mode, id, agent: agent.id, cwd, agentSessionId: session ?? null, rules: [], usage: { costUsd: 0 } };
}
