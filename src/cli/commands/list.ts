import { basename } from "node:path";
import type { Chat } from "../../protocol/chat.ts";
import { withHost } from "../connection.ts";
import { STATUS_STYLES } from "../format/chat.ts";
import { age, oneLine, shortId } from "../format/text.ts";
import { print, styled, type Text } from "../output.ts";
import { folderOnHost, suggest } from "../target.ts";

type Options = { all?: boolean; status?: Chat["status"][]; cwd?: string };

export async function run({ all, status, ...options }: Options): Promise<void> {
  const cwd = options.cwd === undefined ? undefined : folderOnHost(options.cwd);
  const chats = await withHost((client) => client.call("chat/list", { all, status, cwd }));
  const none = status || cwd ? "No chat matches." : `No chats yet. To start one: ${suggest("new")} "PROMPT"`;
  print(chats, () => (chats.length ? chats.map(row) : [none]));
}

function row({ id, status, mode, updatedAt, title, cwd, worktree, archived }: Chat): Text {
  const place = worktree ? `${basename(worktree.source)} on ${worktree.branch}` : basename(cwd);
  return [
    styled("bold", shortId(id)),
    styled(STATUS_STYLES[status], `  ${status.padEnd(7)}`),
    `  ${mode.padEnd(7)}`,
    styled("dim", `  ${age(updatedAt).padStart(4)}`),
    `  ${oneLine(title)}`,
    styled("dim", `  ${oneLine(place)}${archived ? "  (archived)" : ""}`),
  ];
}
