import type { Chat } from "./chat.ts";

/** These are the choices that a chat's agent runs with. A fork to the same agent inherits them whole. */
export type ChatSettings = Pick<Chat, "model" | "effort" | "options" | "extraFolders" | "account"> & {
  /** A terminal UI was started with these arguments. They may hold secrets, so they never reach a device. */
  terminalArgs: string[];
};

export const DEFAULT_SETTINGS: ChatSettings = { model: null, effort: null, terminalArgs: [] };
