// Several commands take these flags.
import { type Command, Option } from "commander";
import {
  toAddress,
  toCost,
  toDuration,
  toMode,
  toPort,
  toPublicUrl,
  toPullRequestNumber,
  toRelayUrl,
  toRounds,
} from "./arguments.ts";

export const ATTACH = ["--attach <FILE>", "attach a file or an image; may be repeated"] as const;
export const AGENT_HELP = "claude, codex, gemini, opencode, or one that config.json adds";
export const MODE_HELP = "plan, ask, edits, sandbox, auto or full";

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function withAddress(added: Command): Command {
  return added
    .option("--port <N>", "the port; 0 picks a free one", toPort)
    .option("--listen <ADDR>", "the address to listen on, instead of loopback", toAddress)
    .option("--public-url <URL>", "the address that browsers use, behind a proxy", toPublicUrl)
    .option("--tailscale", "be reached through Tailscale Serve from now on, and show a code for a phone")
    .option("--no-tailscale", "stop using Tailscale Serve")
    .option("--relay <URL>", "be reached through this relay from now on; a token goes in REINS_RELAY_TOKEN", toRelayUrl)
    .option("--no-relay", "stop using the relay")
    .option("--app-url <URL>", "from now on, pairing links open the app that is served here", toPublicUrl)
    .option("--no-app-url", "stop using that copy of the app");
}

/** Adds the flags that describe a new chat. `newChatParams` gives them their meaning. */
export function withNewChat(added: Command): Command {
  return added
    .option("--agent <AGENT>", AGENT_HELP)
    .option("--cwd <DIR>", "the folder to work in, instead of this one")
    .option("--add-dir <DIR>", "another folder that the agent may work in; can be repeated", collect)
    .option("--mode <MODE>", MODE_HELP, toMode)
    .option("--model <MODEL>", "the model, instead of the saved default")
    .option("--effort <EFFORT>", "how hard the model thinks, such as low or high")
    .option(...ATTACH, collect)
    .option("--account <NAME>", "one of the agent's accounts, instead of the project's")
    .option("--like <CHAT>", "take the folder, agent, model and mode of this chat")
    .option("--title <TITLE>", "the chat's title, which also names a new branch")
    .option("--worktree", "work in a new git worktree and branch, from the last commit")
    .option("--base <REF>", "with --worktree: start the branch from here, such as origin/main")
    .option("--branch <NAME>", "with --worktree: check out this branch, or make it")
    .option("--pr <N>", "with --worktree: check out this pull request", toPullRequestNumber)
    .option("--check [COMMAND]", "after each turn, run the project's check or this command, and hand a failure back")
    .addOption(
      new Option("--rounds <N>", "hand it back this often, instead of 3").argParser(toRounds).implies({ check: true }),
    )
    .option("--max-cost <USD>", "stop once the chat has cost this much", toCost)
    .option("--max-time <DURATION>", "stop once the chat has worked this long, such as 2h", toDuration)
    .option("--trust", "let the folder's own agent configuration and the project's commands run");
}

export function withUndoSelection(command: Command): Command {
  return command
    .option("--pick <FILE>", "also undo this flagged file; may be repeated", collect)
    .addOption(new Option("--pick-all", "also undo every flagged file").conflicts("pick"))
    .option("--skip <FILE>", "leave this file as it is; may be repeated", collect);
}
