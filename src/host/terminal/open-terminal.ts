import { terminalOf } from "../../core/chat/owner.ts";
import { keepsFromTerminal } from "../../core/chat/terminal.ts";
import { titleFrom } from "../../core/chat/turns.ts";
import { DEFAULT_SETTINGS } from "../../protocol/chat-settings.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { TerminalOpened, TerminalOpening } from "../../protocol/terminal.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";

function existingChat({ chats }: Services, { stay: id, chat, session }: TerminalOpening): LiveChat | undefined {
  if (chat) return chats.get(chat);
  const owner = session && chats.list().find(({ agentSessionId }) => agentSessionId === session);
  return chats.find(owner ? owner.id : id);
}

async function makeChat(
  { agents, chats, factory }: Services,
  opening: TerminalOpening,
  caller: Caller,
): Promise<LiveChat> {
  const { stay: id, agent, account, mode: named, timeLimits: within } = opening;
  const { sessions } = agents.get(agent, account);
  await factory.make(id, caller, async () => {
    const fields = { id, agent, cwd: opening.cwd, settings: { ...DEFAULT_SETTINGS, account }, asksTrustItself: true };
    const saved = factory.saved(agent).mode;
    if (!opening.session) return { ...fields, start: { how: "new", saved, named, within } };
    const [session] = await sessions.find(opening.session);
    if (!session) throw new Refusal("not-found", `There is no agent session "${opening.session}".`);
    const recorded = opening.recorded ?? (await sessions.recordedMode(session));
    return {
      ...fields,
      cwd: session.cwd,
      start: { how: "import", recorded, fork: false, saved, named, within },
      fill: async () => ({ title: titleFrom(session.title), agentSessionId: session.id }),
    };
  });
  return chats.get(id);
}

/** Returns the account whose sessions the shell's agent sees. Throws if the host sees none of those. */
function accountOfShell({ agents }: Services, { agent: id, account, store }: TerminalOpening): string | undefined {
  const { name, terminal } = agents.get(id);
  const candidates = [account, undefined, ...agents.accountsOf(id)];
  const index = candidates.findIndex((each) => agents.get(id, each).terminal?.store === store);
  if (index >= 0) return candidates[index];
  const places = `This shell's ${name} keeps its sessions in ${store}, and the host's in ${terminal?.store}.`;
  throw new Refusal("unavailable", `${places} Run \`reins restart\` here, or set another REINS_HOME.`);
}

/** Gives a chat to an agent's terminal UI, once the host's own process for it has gone. */
export async function openTerminal(
  services: Services,
  opening: TerminalOpening,
  caller: Caller,
): Promise<TerminalOpened> {
  const { agents, terminals, transcripts } = services;
  const { stay: id, wrapper, mode, now, running } = opening;
  const account = accountOfShell(services, opening);
  const existing = existingChat(services, opening);
  const agent = existing ? agents.of(existing.state) : agents.get(opening.agent, account);
  if (mode) await agents.requireMode(agent.id, mode);
  const session = existing ? existing.state.agentSessionId : opening.session;
  if (!running && !(existing && terminalOf(existing.state)) && session && agent.sessions.isLive(session)) {
    throw new Refusal("conflict", "Another terminal has that session open. Close it there first, or fork it.");
  }
  transcripts.requireSessionForTerminal(
    existing?.state ?? { agent: agent.id, settings: DEFAULT_SETTINGS, agentSessionId: session ?? null },
  );
  const chat = existing ?? (await makeChat(services, { ...opening, account }, caller));

  if (terminalOf(chat.state)?.id === id)
    return { chat: chat.public, settings: chat.state.settings, variables: chat.state.variables };
  if (!running) await agents.requireMode(agent.id, mode ?? chat.state.mode);

  const waitsFor = keepsFromTerminal(chat.state, now);
  if (waitsFor) {
    void chat.dispatch({ type: "takeOver", when: now ? "now" : "idle" });
    return { chat: chat.public, waitsFor };
  }
  const refused = await chat.dispatch({
    type: "toTerminal",
    id,
    args: agent.terminal?.flags?.merge(opening.dropFlags ? [] : chat.state.settings.terminalArgs, opening.flags ?? []),
    running,
    wrapper,
    mode: opening.timeLimits?.length ? undefined : mode,
    now,
    by: caller.actor,
  });
  if (terminalOf(chat.state)?.id !== id) throw new Refusal("conflict", refused ?? "The chat was archived meanwhile.");
  terminals.follow(chat);
  await chat.driver.end();
  return { chat: chat.public, settings: chat.state.settings, variables: chat.state.variables };
}
