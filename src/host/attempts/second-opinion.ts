import { randomUUID } from "node:crypto";
import { posix } from "node:path";
import { parseOpinion } from "../../core/findings.ts";
import type { Chat } from "../../protocol/chat.ts";
import type { Opinion } from "../../protocol/opinion.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { REINS } from "../../protocol/request.ts";
import { chooseAccount } from "../accounts/choose-account.ts";
import { GitReview } from "../changes/git-review.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { quote } from "../prompts/quote.ts";
import type { Caller } from "../rpc/caller.ts";
import type { HandlerParams, Services } from "../rpc/handler.ts";

const DIFF_CHARS = 120_000;
const SHOWN_FILES = 100;
const TASK_CHARS = 12_000;

const BRIEF =
  "Review the work that another agent did in this folder. Look for bugs, for what the task asks and the work lacks, and for risks. You can read files, but you can't change anything, and nobody will answer a question. Make no plan.";
const FORMAT =
  'Reply with a verdict of a sentence or two, and then a fenced `json` block that holds an array of your findings, which is empty if you have none. Each is an object with "path" (from this folder), "line" (its number in the file as it is now), "code" (the exact text of that line) and "comment" (what is wrong, and what would put it right).';

export function askForOpinion(
  services: Services,
  { chat, key, focus, ...named }: HandlerParams<"opinion/ask">,
  caller: Caller,
): Promise<Chat> {
  const { agents, factory, journal } = services;
  return factory.make(key, caller, async () => {
    const { id, cwd, title, archived, reviews } = chat.state;
    if (archived) throw new Refusal("conflict", "This chat is archived. Bring it back first.");
    if (reviews) throw new Refusal("conflict", "This chat is itself a second opinion. Ask from the author's chat.");
    const agent = agents.get(named.agent).id;
    const settings = await factory.settingsFrom(agent, factory.saved(agent), { model: named.model });
    settings.account = await chooseAccount(services, { agent, cwd }, caller);
    const task = journal.timeline.turnsFrom(id, 0).map((turn) => journal.timeline.userItem(id, turn.id).text);
    const text = [
      BRIEF,
      task.length && `It was asked this:\n\n${quote(task.join("\n\n").slice(0, TASK_CHARS))}`,
      await describeChanges(services, chat, caller),
      focus?.trim() && `The person who asks for this review adds: ${focus.trim()}`,
      FORMAT,
    ];
    return {
      agent,
      cwd,
      settings,
      reviews: id,
      title: `Second opinion: ${title}`.slice(0, 200),
      start: { how: "new", saved: undefined, named: "plan" },
      prompt: { id: randomUUID(), text: text.filter(Boolean).join("\n\n"), by: REINS },
    };
  });
}

export function readOpinion({ journal }: Services, { state }: LiveChat): Opinion {
  if (!state.reviews) throw new Refusal("invalid", "This chat is not a second opinion.");
  return parseOpinion(journal.timeline.lastReply(state.id));
}

/** The diff goes in the prompt, since a reviewer may have no shell to ask git with. */
async function describeChanges(services: Services, chat: LiveChat, caller: Caller): Promise<string> {
  const review = GitReview.of(services);
  const { files, more, prefix } = await review.list(chat, "branch", caller);
  if (!files.length)
    throw new Refusal("conflict", "No files have changed on this branch, so there is nothing to review.");
  const parts: string[] = [];
  let room = DIFF_CHARS;
  for (const [index, { path, version, status, content }] of files.entries()) {
    const isWanted = content === "text" && index < SHOWN_FILES;
    const diff = isWanted ? await review.patch(chat, { view: "branch", path, version }, caller) : undefined;
    const patch = diff && !diff.clipped && diff.patch.length <= room ? diff.patch : undefined;
    room -= patch?.length ?? 0;
    parts.push(`=== ${posix.relative(`/${prefix}`, `/${path}`)} (${status})\n${patch ?? "(The diff is left out.)\n"}`);
  }
  if (more) parts.push(`And ${more} more files.`);
  return `These are its changes, committed or not. Read the files whose diff is left out.\n\n${quote(parts.join("\n"))}`;
}
