import { join } from "node:path";

/** The host writes the guide to this file, for an agent that takes instructions only from one. */
export const guideFile = (home: string) => join(home, "cache", "children-guide.md");

/** An agent is told this if its commands can reach the host. Every turn pays for it, so it stays short. */
export const CHILDREN_GUIDE = `This chat runs in Reins, whose \`reins\` command starts child chats that the user can follow. Use them when the user asks for separate or parallel chats, or for another agent:
- \`reins new "PROMPT" [--worktree] [--agent claude|codex] [--title T]\` starts one and prints its id. It knows only its prompt, and has no more access than you. Use --worktree if it will edit files.
- \`reins wait ID... [--any] [--timeout SECONDS]\` prints their last replies. Exit 0: done, 1: failed, 3: one needs the user (tell them, as you can't answer it), 4: still at work.
- \`reins show ID\` prints a chat, and \`reins send ID "PROMPT"\` follows up.
These commands do not work from inside a sandbox.`;
