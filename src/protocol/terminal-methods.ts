import type { Chat } from "./chat.ts";
import { chat, method } from "./method.ts";
import { TERMINAL_OPENING, TERMINAL_REPORT, type TerminalOpened, type TerminalReply } from "./terminal.ts";

/** These methods move chats to an agent's terminal UI and back. */
export const TERMINAL_METHODS = {
  /** Gives a chat to a terminal, once the host's own process for it has gone. */
  "terminal/open": method<TerminalOpened>("shell")(TERMINAL_OPENING.shape),
  /** Returns the flags that the chat has kept from a terminal UI, for a copy that the UI is about to make. */
  "terminal/flags": method<string[]>("shell")({ chat }),
  "terminal/report": method<TerminalReply>("shell")(TERMINAL_REPORT.shape),
  /** Ends the terminal UI that drives the chat, whatever it is doing. Returns once the host has the chat. */
  "chat/takeOver": method<Chat>("drive")({ chat }),
};
