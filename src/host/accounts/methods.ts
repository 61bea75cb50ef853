import type { SessionCopy } from "../../core/chat/history.ts";
import type { ChatState } from "../../core/chat/state.ts";
import { type Accounts, DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import { Refusal } from "../../protocol/refusal.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { projectPath } from "../rules/projects.ts";
import { readConfig } from "../settings/config.ts";
import { preferredAccount } from "./choose-account.ts";

export function accountMethods(services: Services) {
  const { paths, agents, folders, journal, transcripts, invalidations } = services;

  async function list(typed: string, path: string | undefined): Promise<Accounts> {
    const { id } = agents.get(typed);
    const names = [DEFAULT_ACCOUNT, ...Object.keys(readConfig(paths.config).agents[id]?.accounts ?? {})];
    return { names, preferred: path === undefined ? DEFAULT_ACCOUNT : await preferredAccount(services, id, path) };
  }

  /** Returns nothing if the agent session serves the other account under its own id. */
  async function carry(state: ChatState, account: string | undefined): Promise<SessionCopy | undefined> {
    const from = agents.of(state).sessions.files;
    const to = agents.get(state.agent, account).sessions.files;
    if (!from || !to) return state.agentSessionId ? { sessionId: null, carriesOver: true } : undefined;
    const { carrySessions } = await import("./carry-session.ts");
    const sessions = [state.agentSessionId ?? [], state.earlierSessions].flat().map((id) => ({ id, cwd: state.cwd }));
    await carrySessions(from, to, sessions);
    return undefined;
  }

  return {
    "account/list": ({ agent, path }) => list(agent, path),

    "account/prefer": async ({ agent, path, account }) => {
      const { id } = agents.get(agent);
      const chosen = agents.requireAccount(id, account);
      const project = await projectPath(await folders.resolve(path));
      journal.projects.update(project, { accounts: { ...journal.projects.get(project).accounts, [id]: chosen } });
      invalidations.publish("account/list");
      return list(id, path);
    },

    "chat/setAccount": async ({ chat, account: typed }, { actor: by }) => {
      const account = agents.requireAccount(chat.state.agent, typed);
      if (account === chat.state.settings.account) return chat.public;
      await chat.maintain("account", async () => {
        let copy: SessionCopy | undefined = { sessionId: null, carriesOver: true };
        // Where the old account has left the settings, nothing says where its sessions are.
        if (agents.knowsAccount(chat.state)) {
          await transcripts.refresh(chat);
          copy = await carry(chat.state, account);
        }
        if (chat.state.owner.kind !== "maintenance") throw new Refusal("conflict", "The chat was archived meanwhile.");
        void chat.dispatch({ type: "switchAccount", account, by, copy });
      });
      return chat.public;
    },
  } satisfies Partial<Handlers>;
}
