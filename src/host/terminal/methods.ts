import { terminalOf } from "../../core/chat/owner.ts";
import { answerAsOf } from "../../core/chat/requests.ts";
import { Caller } from "../rpc/caller.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import { openTerminal } from "./open-terminal.ts";

/** These methods move chats to an agent's terminal UI and back. */
export function terminalMethods(services: Services) {
  const { journal, chats, terminals } = services;
  const handlers = {
    "terminal/open": (opening, caller) => openTerminal(services, opening, caller),

    "terminal/flags": ({ chat }) => chat.state.settings.terminalArgs,

    "terminal/report": async ({ chat, ...report }, caller) => {
      const holds = () => terminalOf(chat.state)?.id === report.stay;
      caller.subscribe("terminal", () => {
        terminals.connected.add(report.stay);
        return () => terminals.connected.delete(report.stay);
      });
      const wasTaken = !holds();
      if (!wasTaken) await terminals.follow(chat)?.take({ ...report, chat: chat.state.id });
      const answers = report.requests.flatMap(({ request: { id } }) => {
        const outcome = journal.timeline.outcome(chat.state.id, id);
        return outcome?.type === "answered" ? [[id, answerAsOf(outcome, Date.now())] as const] : [];
      });
      return { chat: holds() ? chat.public : null, wasTaken, answers: Object.fromEntries(answers) };
    },

    "chat/takeOver": async ({ chat }) => {
      const id = terminalOf(chat.state)?.id;
      void chat.dispatch({ type: "takeOver", when: "now" });
      if (id) await chat.until((state) => terminalOf(state)?.id !== id);
      return chat.public;
    },
  } satisfies Partial<Handlers>;

  const shell = new Caller({ kind: "shell", name: "Shell" }, () => {});
  const recover = () =>
    terminals.recover(async (opening) => chats.get((await openTerminal(services, opening, shell)).chat.id));
  return { handlers, recover };
}
