import { Refusal } from "../../protocol/refusal.ts";
import type { BranchState } from "../../protocol/workspace.ts";
import { findBase } from "../../workspace/base.ts";
import { baseTip } from "../../workspace/landing.ts";
import { mergeIn } from "../../workspace/update.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { quote } from "../prompts/quote.ts";
import type { Services } from "../rpc/handler.ts";
import { changeFiles } from "./actions.ts";
import { branchState } from "./state.ts";

const LOG_CHARS = 8_000;
const LISTED_FILES = 100;

/** Returns the prompt that asks the agent to put right what holds its branch back. */
export async function handOverPrompt(services: Services, chat: LiveChat): Promise<string> {
  let state = await branchState(services, chat);
  if (state?.merge?.failure?.cause === "conflict" && !state.operation) {
    // The queue only tried the merge, so the conflicts are not in the files yet.
    await changeFiles(services, chat, "A merge", async (repository, recordedBase) => {
      const base = await findBase(repository, recordedBase);
      if (base) await mergeIn(repository, await baseTip(repository, base), base.branch);
    });
    state = await branchState(services, chat);
  }
  if (state?.conflicts.length) return conflictPrompt(state);
  const check = state?.check;
  const holdsBack = check?.state === "failed" || state?.merge?.failure?.cause === "check";
  if (holdsBack && check && check.state !== "running") {
    const log = services.jobs.tail(check.job, LOG_CHARS).trim();
    return [
      `The project's check fails on this branch${state?.merge ? `, now that ${state.base} has been merged into it` : ""}.`,
      "Find the cause and fix it, without weakening the check. This is its command, and the end of its output:",
      quote(`$ ${check.command}\n${log}`),
    ].join("\n\n");
  }
  throw new Refusal("conflict", "This branch has no conflicts and no failed check, so there is nothing to resolve.");
}

function conflictPrompt({ operation, conflicts }: BranchState): string {
  const more = conflicts.length > LISTED_FILES ? ["(`git status` lists the rest)"] : [];
  return [
    `A git ${operation ?? "merge"} in this folder has stopped at conflicts in these files, named from the repository's root:`,
    quote([...conflicts.slice(0, LISTED_FILES), ...more].join("\n")),
    "Resolve each so that the intent of both sides is kept, and remove every conflict marker. Where a file has no markers, choose with `git add` or `git rm`. Do not commit, abort or push: I will review the result and finish.",
  ].join("\n\n");
}
