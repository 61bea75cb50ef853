import type { Accounts } from "./account.ts";
import type { Chat } from "./chat.ts";
import { chat, method, name, path } from "./method.ts";

/** These methods give and take an account's name, and never its variables. `path` is any folder of a project. */
export const ACCOUNT_METHODS = {
  "account/list": method<Accounts>("read")({ agent: name, path: path.optional() }),
  /** New chats in the project get this account. */
  "account/prefer": method<Accounts>("person")({ agent: name, path, account: name }),
  /** The chat keeps its history and its mode. One that waits for a usage limit goes on at once. */
  "chat/setAccount": method<Chat>("person")({ chat, account: name }),
};
