import { Command, Option, type ParseOptionsResult } from "commander";
import { version } from "../../package.json";
import {
  toAddress,
  toCost,
  toCount,
  toDuration,
  toHostName,
  toMode,
  toMoment,
  toPort,
  toRole,
  toSeconds,
  toStatuses,
} from "./arguments.ts";
import { harmless, setJsonOutput } from "./output.ts";
import { AGENT_HELP, ATTACH, collect, MODE_HELP, withAddress, withNewChat, withUndoSelection } from "./shared-flags.ts";
import { setRemoteHost } from "./target.ts";

const JSON_HELP = "print JSON, for scripts";
const ROLE_HELP = "watch (reads), approve (also prompts and answers) or full";

/** Takes "- first point" for an argument, where Commander would see an unknown flag. */
class Subcommand extends Command {
  override parseOptions(args: string[]): ParseOptionsResult {
    const { operands, unknown } = super.parseOptions(args);
    if (unknown.some((arg) => /^-[\w-]+(=|$)/.test(arg))) return { operands, unknown };
    return { operands: [...operands, ...unknown], unknown: [] };
  }
}

export const program = new Command("reins")
  .description("Run coding agents on this machine, and drive them from a browser, a phone or a shell.")
  .version(version)
  .option("--json", JSON_HELP)
  .enablePositionalOptions()
  .exitOverride()
  .configureHelp({ subcommandTerm: (each) => `${each.name()} ${each.usage().replace("[options]", "").trim()}` })
  .configureOutput({
    outputError: (text, write) =>
      write(harmless(text.includes("too many arguments") ? `${text}Put a text of several words in quotes.\n` : text)),
  })
  .showHelpAfterError("Add --help to see the usage.")
  .addHelpText(
    "after",
    `
CHAT, ITEM and SESSION are ids, or the start of one: list, show and sessions
print them. A PROMPT of - is read from standard input.

To begin:
  reins demo                      look around, with no key
  reins                           open the app
  reins new "Fix the test"        start a chat in this folder`,
  )
  .hook("preAction", (_, command) => {
    setJsonOutput(Boolean(command.optsWithGlobals().json));
    setRemoteHost(command.optsWithGlobals().host);
  });

program.createCommand = (name) => new Subcommand(name);

/**
 * Adds the command that `commands/NAME.ts` carries out. That file is loaded only when it is needed, and its `run`
 * gets the arguments and then the options.
 */
function command(usage: string, summary: string, options: { hidden?: boolean } = {}): Command {
  const added = program.command(usage, options).description(summary).option("--json", JSON_HELP);
  return added.action(async (...args) => {
    const { run } = await import(`./commands/${added.name()}.ts`);
    await run(...args);
  });
}

/** Adds the subcommand that the function of its name in `commands/schedule.ts` carries out. */
function scheduleCommand(usage: string, summary: string): Command {
  const added = schedule
    .command(usage, { isDefault: usage === "list" })
    .description(summary)
    .option("--json", JSON_HELP);
  return added.action(async (...args) => (await import(`./commands/${schedule.name()}.ts`))[added.name()](...args));
}

program.commandsGroup("Host:");
withAddress(command("start", "run the host and open the app (the default)"))
  .option("--detach", "run it in the background")
  .option("--no-open", "do not open a browser");
command("status", "tell whether the host runs");
command("stop", "stop the host and its agents");
withAddress(command("restart", "start the host again, with this shell's environment"));
withAddress(command("serve", "be the background host", { hidden: true }));
command("service", "bring the host back after a crash or a login").argument(
  "[ACTION]",
  "install, uninstall or status",
  "status",
);
command("demo", "try Reins with a scripted model: no key is needed")
  .option("--busy", "begin with other chats: some to merge, one that asks, and one at work")
  .option("--port <N>", "the port, instead of a free one", toPort)
  .option("--no-open", "do not open a browser");
command("doctor", "check agents, credentials, port, data folder, settings and journal");
command("config", "get, set or unset a setting")
  .argument("[ACTION]", "get, set or unset", "get")
  .argument("[KEY]", "such as agents.claude.mode")
  .argument("[VALUE]", "with set");

program.commandsGroup("Devices:");
command("pair", "show a link and a QR code that pair a device")
  .option("--role <ROLE>", `${ROLE_HELP}, which is the default`, toRole)
  .option("--here", "for a browser on this machine, without the relay");
command("devices", "list the paired devices");
command("device <DEVICE>", "rename a device, or change its role")
  .option("--name <NAME>", "what chats and lists call it")
  .option("--role <ROLE>", ROLE_HELP, toRole);
command("revoke <DEVICE>", "cut a device off at once; DEVICE is an id, the start of one, or a name");

program.commandsGroup("Other machines:");
command(
  "connect <LINK>",
  "pair this command line with another host; a LINK of - is read from standard input",
).requiredOption("--name <NAME>", "what --host will call it", toHostName);
command("hosts", "list the hosts that --host can name, and how many chats wait on each");
command("disconnect", "forget a host").argument("<NAME>", "as given to connect", toHostName);
command("relay", "run a relay, through which devices reach hosts")
  .option("--port <N>", "the port, instead of 7347; 0 picks a free one", toPort)
  .option("--listen <ADDR>", "the address to listen on, instead of loopback", toAddress)
  .option("--redis <URL>", "route between nodes through Redis; one with a password goes in REINS_REDIS_URL")
  .option("--behind-proxy", "believe X-Forwarded-For from a proxy on another machine")
  .option("--max-connections <N>", "sockets on this node, instead of 20000", toCount)
  .option("--max-per-address <N>", "sockets from one address, instead of 200", toCount)
  .option("--max-rate <KB>", "kilobytes a second from one socket, instead of 10000", toCount)
  .option("--drain <SECONDS>", "how long it may take to send everyone away on SIGTERM, instead of 5", toSeconds);

program.commandsGroup("Chats:");
withNewChat(command("new [PROMPT]", "create a chat")).option("--wait", "then wait for the chat, as `reins wait` does");
withNewChat(
  command("race <PROMPT>", "give one task to several agents or models, each in a worktree").requiredOption(
    "--with <AGENT[:MODEL]>",
    "who makes one attempt; repeat it for each",
    collect,
  ),
).option("--wait", "then wait for them all, as `reins wait` does");
command("keep <CHAT>", "preview, then discard the other attempts of its race").option("--yes", "do it without asking");
command("send <CHAT> [PROMPT]", "send a prompt, or queue it behind the running turn")
  .option(...ATTACH, collect)
  .option("--steer", "join the running turn")
  .addOption(new Option("--in <DURATION>", "send it after this long, such as 2h").argParser(toDuration).conflicts("at"))
  .option("--at <TIME>", 'send it at this time, such as 18:30 or "2030-01-31 09:00"', toMoment)
  .option("--id <KEY>", "sending the same KEY again does nothing");
command("budget <CHAT>", "show or change a chat's budget; one that it has stopped goes on")
  .option("--max-cost <USD>", "what the chat may cost in all", toCost)
  .option("--max-time <DURATION>", "how long it may work in all", toDuration)
  .option("--off", "remove the limits that are not named");
command("later <CHAT>", "list the later messages and the agent's wake-ups, or change one")
  .addOption(new Option("--cancel <ID>", "cancel it").conflicts("now"))
  .option("--now <ID>", "send it now");
const schedule = program.command("schedule").description("start a chat regularly").option("--json", JSON_HELP);
schedule.createCommand = program.createCommand;
withNewChat(scheduleCommand("add <CRON> <PROMPT>", 'add one; CRON is such as "0 9 * * 1-5", for weekdays at 9:00'));
scheduleCommand("list", "list the schedules, with their next times and last runs");
scheduleCommand("pause <ID>", "start no chats until it is resumed");
scheduleCommand("resume <ID>", "go on from its next time");
scheduleCommand("run <ID>", "start its chat now");
scheduleCommand("remove <ID>", "remove it; its chats stay");
command("queue <CHAT> [PROMPT]", "list the queued prompts, or change one")
  .addOption(new Option("--edit <ID>", "replace its text with PROMPT").conflicts(["remove", "steer"]))
  .addOption(new Option("--remove <ID>", "take it out of the queue").conflicts("steer"))
  .addOption(new Option("--resume", "go on after the app's Stop paused it").conflicts(["edit", "remove", "steer"]))
  .option("--steer <ID>", "have it join the running turn");
command("tasks <CHAT>", "list the running commands and background work, or act on one")
  .addOption(new Option("--output <ID>", "print the end of its output so far").conflicts(["background", "stop"]))
  .addOption(new Option("--background <ID>", "let the turn go on without waiting for it").conflicts("stop"))
  .option("--stop <ID>", "end this background work");
command("wait <CHAT...>", "wait until each is done (exit 0), has failed (1) or needs you (3)")
  .option("--any", "return with the first of them")
  .option("--timeout <SECONDS>", "give up after this long (exit 4)", toSeconds);
command("follow <CHAT>", "stream a chat until interrupted");
command("list", "list the chats, most recent first")
  .option("--all", "with the archived ones")
  .option("--status <STATUS>", "only those that are idle, running, waiting or failed; can be repeated", toStatuses)
  .option("--cwd <DIR>", "only those in this folder or its worktrees");
command("show <CHAT>", "print a chat")
  .option("--full", "with thinking, and the whole of each tool's output")
  .option("--abandoned", "with the turns that a rewind left behind");
command("answer <CHAT> [REQUEST]", "answer a permission request, a plan or a question")
  .addOption(new Option("--allow", "allow, or approve the plan").conflicts(["deny", "choice", "message"]))
  .option("--remember", "with --allow: allow the same for the rest of this chat")
  .addOption(
    new Option("--always", "with --allow: allow the same in every chat of this project").conflicts([
      "remember",
      "deny",
      "choice",
    ]),
  )
  .option("--mode <MODE>", "with --allow: the mode that the plan is carried out in", toMode)
  .option("--plan <FILE>", "with --allow: approve this text in the plan's place; - is standard input")
  .addOption(new Option("--deny", "deny, or reject the plan").conflicts(["choice", "remember", "mode", "plan"]))
  .option("--message <TEXT>", "with --deny: what the agent should do instead")
  .addOption(
    new Option("--choice <TEXT...>", "one for each question, in order").conflicts([
      "remember",
      "mode",
      "message",
      "plan",
    ]),
  );
command("mode <CHAT>", "change the mode")
  .argument("<MODE>", MODE_HELP, toMode)
  .option("--for <DURATION>", "return to the earlier level after this long, such as 30m or 1h30m", toDuration);
command("plan <CHAT>", "print the plan that waits for approval, or else the approved one");
command("rules [CHAT]", "list what a chat always allows; without one, what this folder's project does")
  .option("--project", "the rules of the chat's project instead")
  .option("--revoke <RULE>", "take one back, given whole or by its number");
command("folders <CHAT>", "list the extra folders that the agent may work in")
  .option("--add <DIR>", "add one; can be repeated", collect)
  .option("--remove <DIR>", "remove one; can be repeated", collect);
command("mcp <CHAT>", "list the chat's MCP servers, with their state")
  .addOption(new Option("--reconnect <SERVER>", "connect to one again").conflicts(["on", "off"]))
  .addOption(new Option("--on <SERVER>", "turn one on").conflicts("off"))
  .option("--off <SERVER>", "turn one off");
command("context <CHAT>", "show what fills the agent's context");
command("ledger <CHAT>", "list every tool call with why it ran, and the changes of mode and rules").addOption(
  new Option("--format <FORMAT>", "text by default").choices(["text", "csv", "json"]),
);
command("model <CHAT> <MODEL>", "change the model");
command("effort <CHAT> <EFFORT>", 'change how hard the model thinks; "default" leaves it to the agent');
command("account <CHAT> <NAME>", "go on with another account");
command("accounts", "list an agent's accounts and their usage")
  .option("--agent <AGENT>", AGENT_HELP)
  .option("--cwd <DIR>", "the project's folder, instead of this one")
  .option("--use <NAME>", "give this account to the project's new chats");
command("option <CHAT> [OPTION] [VALUE]", "list the agent's other options, or change one");
command("interrupt <CHAT>", "stop the running turn").option(
  "--children",
  "also stop the chats that its agent has started",
);
command("retry <CHAT>", "go on after a failure, or without waiting for a usage limit");
command("trust", "let a folder's own agent configuration and the project's commands run").argument(
  "[DIR]",
  "the folder, instead of this one",
);

program.commandsGroup("A project's commands:");
command("commands", "show a project's commands, accept them, or keep some in Reins")
  .argument("[DIR]", "a folder of the project, instead of this one")
  .option("--accept", "accept the commands as they are, or else those that Reins has guessed")
  .option("--setup <COMMAND>", 'what makes a new worktree ready; "" removes it')
  .option("--teardown <COMMAND>", 'what runs before a worktree is removed; "" removes it')
  .option("--check <COMMAND>", 'what says whether work is good; "" removes it')
  .option("--dev <NAME=COMMAND>", 'a dev server; may be repeated, and "NAME=" removes it', collect)
  .option("--include <FILE>", 'the ignored files that a new worktree gets; may be repeated, and "" is none', collect);
command("setup <CHAT>", "run the set-up of a chat's worktree again")
  .option("--skip", "start without it instead")
  .option("--no-sandbox", "run it with your own access, even on what an agent wrote in Sandbox");
command("teardown <CHAT>", "run the teardown of a chat's worktree now, with your own access");
command("check <CHAT>", "run the project's check now; exit 1 if it fails")
  .option("--auto [COMMAND]", "instead, run it or this command after each later turn, as `reins new --check` does")
  .option("--no-auto", "stop running it after each turn");
command("dev <CHAT>", "start the project's dev servers in the chat's workspace")
  .argument("[NAME]", "only this one")
  .option("--stop", "stop them instead")
  .addOption(new Option("--restart", "also start afresh those that run").conflicts("stop"))
  .addOption(new Option("--list", "only show them").conflicts(["stop", "restart"]));
command("ports <CHAT>", "list the ports that the workspace's processes listen on");
command(
  "run <CHAT> <COMMAND>",
  "run your own command in the chat's folder; the agent hears of it with the next prompt",
);
command("forward <CHAT>", "reach a port of the host from this machine, until interrupted")
  .argument("<PORT>", "where a server listens on the host, at 127.0.0.1 or ::1", toPort)
  .option("--local <N>", "the port to listen on here; 0 picks a free one", toPort);
command("pr <CHAT>", "push and open a pull request with gh, or show the branch's own")
  .option("--draft", "open it as a draft")
  .option("--title <TEXT>", "instead of the first commit's subject")
  .option("--body <TEXT>", "instead of a description drafted from the commits")
  .addOption(new Option("--ready", "mark a draft as ready for review").conflicts(["draft", "send", "merge"]))
  .addOption(
    new Option("--send <WHAT>", "give the agent the failing log or the comments").choices(["checks", "comments"]),
  )
  .addOption(new Option("--merge", "show it, and ask before merging it").conflicts(["draft", "send"]))
  .option("--head <COMMIT>", "with --merge: do not ask, and merge only this commit")
  .addOption(new Option("--method <METHOD>", "with --merge: how").choices(["squash", "merge", "rebase"]));

program.commandsGroup("Changes:");
command("diff <CHAT> [ITEM]", "show the files that the chat changed, or the turn of ITEM")
  .option("--uncommitted", "show all that differs from the last commit, untracked files included")
  .option("--branch", "show all that differs from the commit where the branch left its base")
  .option("--stat", "only list the files")
  .option("--turns", "list the turns that changed files");
withUndoSelection(
  command("undo <CHAT> [ITEM]", "preview and reverse a turn's file changes; the last turn's by default"),
).option("--yes", "do it without asking");
command("redo <CHAT> [ITEM]", "bring back what an undo took away")
  .option("--yes", "do it without asking")
  .option("--skip <FILE>", "leave this file as it is; may be repeated", collect);
command("commit <CHAT> [FILES...]", "commit the files that the chat changed, or some of them")
  .requiredOption("-m, --message <TEXT>", "the commit message")
  .option("--all", "commit all that `reins diff --uncommitted` shows");
command("branch <CHAT>", "show where the chat's branch stands, and its next step");
command("update <CHAT>", "fetch, and bring the base into the chat's branch")
  .option("--continue", "finish, once the conflicts are resolved")
  .addOption(new Option("--abort", "go back to before the conflicts").conflicts("continue"));
command("resolve <CHAT>", "hand conflicts or a failed check to the chat's agent");
command("push <CHAT>", "push the chat's branch to its own name on the remote")
  .option("--force", "replace commits there that were amended or rebased here")
  .addOption(new Option("--base", "push its base instead, as after a merge").conflicts("force"));
command("merge <CHAT...>", "land each chat on its base in turn, if the check passes with the base brought in")
  .option("--squash", "land each as one commit")
  .option("--no-check", "do not run the project's check")
  .addOption(new Option("--cancel", "take them out of the queue").conflicts(["squash", "check"]));
command("discard <CHAT>", "preview, then remove the chat's worktree and branch, and archive it").option(
  "--yes",
  "do it without asking",
);

program.commandsGroup("Terminal:");
const claude = command("claude [ARGS...]", "run Claude Code's own terminal UI, as a chat that every device sees");
claude.addHelpText(
  "after",
  "\nAll that follows `claude` goes to Claude Code, so `reins claude --help` lists its flags.",
);
claude.parseOptions = (operands) => ({ operands, unknown: [] });
command("terminal <CHAT>", "continue a chat in its agent's terminal UI").option(
  "--drop-flags",
  "lose the flags that the chat has kept from `reins claude`",
);
command("shell <CHAT>", "attach this terminal to the workspace's shell; Ctrl+] leaves it running")
  .option("--new", "open another shell")
  .addOption(new Option("--number <N>", "attach to that shell").argParser(toCount).conflicts("new"));
command("takeover <CHAT>", "take a chat from its terminal now, even in the middle of a turn");

program.commandsGroup("History:");
command("sleep <CHAT>", "end the agent's process; the next prompt resumes it, with the current login");
command("fork <CHAT>", "copy a chat into a new one")
  .option("--at <ITEM>", "keep all up to the end of this item's turn")
  .option("--drop-flags", "leave out the flags that the chat has kept from `reins claude`")
  .option("--worktree", "work in a new git worktree and branch, with a copy of what is not committed")
  .option("--agent <AGENT>", AGENT_HELP)
  .option("--mode <MODE>", MODE_HELP, toMode);
withUndoSelection(
  command(
    "rewind <CHAT> <ITEM> [PROMPT]",
    "go back to just before the prompt ITEM, and send PROMPT in its place",
  ).option("--undo", "also undo the file changes of those turns"),
);
command("sessions", "list the agent sessions that were started outside Reins").option(
  "--cwd <DIR>",
  "only those of this folder",
);
command("import <SESSION>", "continue an outside session as a chat, or add what is new to its chat")
  .option("--fork", "work on a copy, and leave the session as it is")
  .option("--mode <MODE>", MODE_HELP, toMode);
command("search <TEXT...>", "find the items that hold every word, in all chats").option(
  "--limit <N>",
  "how many to list, instead of 50",
  toCount,
);
command("export <CHAT>", "print the whole chat as Markdown, or as JSON").addOption(
  new Option("--format <FORMAT>", "markdown by default").choices(["markdown", "json"]),
);
command("rename <CHAT> <TITLE>", "change the title");
command("move <CHAT> <DIR>", "point a chat at its folder's new place").option(
  "--alone",
  "leave the folder's other chats",
);
command("archive <CHAT>", "stop a chat and leave it out of the list")
  .option("--undo", "bring it back")
  .option("--delete-ignored", "remove its worktree although that holds ignored files, such as .env");
command("delete <CHAT>", "delete a chat for good").option("--keep-transcript", "leave the agent's own transcript");

program.commandsGroup("Help:").helpCommand("help [COMMAND]", "show a command's flags");

/** These need nothing of this machine but its connection to the host. */
const REMOTE = {
  groups: ["Chats:", "A project's commands:", "Changes:", "History:", "Devices:"],
  commands: ["status", "takeover", "shell"],
};
for (const each of program.commands) {
  if (!REMOTE.groups.includes(each.helpGroup()) && !REMOTE.commands.includes(each.name())) continue;
  for (const taker of [each, ...each.commands])
    taker.option("--host <NAME>", "on another machine, paired with `reins connect`", toHostName);
}
