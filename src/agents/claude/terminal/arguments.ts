import type { Mode } from "../../../protocol/mode.ts";
import { modeFrom } from "../translate/modes.ts";

/** A flag with its values, or an operand, whose `flag` is empty. `words` are as they were typed. */
type Argument = { flag: string; values: string[]; words: string[] };

export const words = (list: string) => list.split(/\s+/);

/** Any flag that is not listed takes the next word as its value, unless that is a flag too. */
const SWITCHES = words(`--allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader --background
  --bare --bg --brief --chrome --continue --dangerously-skip-permissions --desktop --disable-slash-commands
  --exclude-dynamic-system-prompt-sections --fork-session --help --ide --no-chrome --print --restricted --safe-mode
  --strict-mcp-config --tmux --verbose --version --forward-subagent-text --include-hook-events
  --include-partial-messages --no-session-persistence --replay-user-messages --init --init-only --maintenance`);
const LISTS = words("--add-dir --allowedTools --betas --disallowedTools --file --mcp-config --tools");
/** The value of these flags may start with a dash. */
const TEXTS = words("--append-system-prompt --system-prompt --name");
const SINGLE_VALUES = words(`--agent --agents --append-system-prompt-file --autocompact --debug-file --fallback-model
  --plugin-dir --plugin-url --setting-sources --settings --system-prompt-file --system-prompt-snapshot`);
const ALIASES: Record<string, string> = {
  "--allowed-tools": "--allowedTools",
  "--disallowed-tools": "--disallowedTools",
};
const SHORT: Record<string, string> = {
  c: "--continue",
  d: "--debug",
  h: "--help",
  n: "--name",
  p: "--print",
  r: "--resume",
  v: "--version",
  w: "--worktree",
};

const SUBCOMMANDS =
  words(`accept-program agents attach auth auto-mode doctor gateway import install kill logs mcp plugin
  plugins purge remote-control respawn rm setup-token stop ultrareview update upgrade`);
/** With these, no conversation runs in this terminal. */
const ELSEWHERE = words("--print --help --version --bg --background --cloud --desktop --environment --tmux");
const CHOOSE_SESSION = words("--continue --resume --from-pr --teleport --fork-session --session-id");
const CHOOSE_MODE = words("--permission-mode --dangerously-skip-permissions --allow-dangerously-skip-permissions");
/** A chat does not keep these: it has its own setting for them, or they must not happen twice. "" is the prompt. */
const FIRST_PROCESS_ONLY = [
  "",
  "--",
  ...CHOOSE_SESSION,
  ...CHOOSE_MODE,
  ...words(`--worktree --name --file --model --effort --init --init-only --maintenance --prefill --resume-session-at
    --resume-drops-turn --rewind-files`),
];

/** Parses Claude Code's command line as far as Reins has to. The rest is passed on as it is. */
export class ClaudeArguments {
  readonly #all: Argument[];

  constructor(typed: string[]) {
    this.#all = split(typed);
  }

  /** Returns whether the flag is known to take values. An unknown flag's are only guessed. */
  static takesValues(flag: string): boolean {
    return [...LISTS, ...TEXTS, ...SINGLE_VALUES].includes(flag);
  }

  get passesThrough(): boolean {
    const first = this.#all.find(({ flag }) => flag === "" || flag === "--");
    return this.has(...ELSEWHERE) || (first?.flag === "" && SUBCOMMANDS.includes(first.words.join()));
  }

  /** Returns the mode that the person named. One that Reins lacks is Ask outside this terminal. */
  get mode(): Mode | undefined {
    const named = this.value("--permission-mode");
    if (named !== undefined) return modeFrom(named) ?? "ask";
    return this.has("--dangerously-skip-permissions") ? "full" : undefined;
  }

  get canSkipPermissions(): boolean {
    return this.mode === "full" || this.has("--dangerously-skip-permissions", "--allow-dangerously-skip-permissions");
  }

  get choosesSession(): boolean {
    return this.has("--continue", "--resume", "--from-pr", "--teleport");
  }

  has(...flags: string[]): boolean {
    return this.#all.some(({ flag }) => flags.includes(flag));
  }

  /** Of a repeated flag, the last counts. */
  value(flag: string): string | undefined {
    return this.#all.findLast((argument) => argument.flag === flag)?.values[0];
  }

  values(...flags: string[]): string[] {
    return this.#all.flatMap(({ flag, values }) => (flags.includes(flag) ? values : []));
  }

  without(...flags: string[]): string[] {
    const kept: string[] = [];
    let followsGap = false;
    for (const { flag, words } of this.#all) {
      // Left in place, the prompt would be one more value of a flag such as `--add-dir`.
      const at = followsGap && flag === "" ? 0 : kept.length;
      followsGap = flags.includes(flag);
      if (!followsGap) kept.splice(at, 0, ...words);
    }
    return kept;
  }

  withoutSession(): string[] {
    return this.without(...CHOOSE_SESSION);
  }

  /** Returns the flags that travel with the chat. */
  chatFlags(): Argument[] {
    return this.#all.filter(({ flag }) => !FIRST_PROCESS_ONLY.includes(flag));
  }

  /** Returns the rest: the prompt, the session, the mode and whatever else counts for one process only. */
  firstProcessOnly(): ClaudeArguments {
    return new ClaudeArguments(this.without(...this.chatFlags().map(({ flag }) => flag)));
  }
}

function split(typed: string[]): Argument[] {
  const rest = [...typed];
  const all: Argument[] = [];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    if (word === "--") all.push({ flag: word, values: [], words: [word, ...rest.splice(0)] });
    else if (!/^-./.test(word)) all.push({ flag: "", values: [], words: [word] });
    else all.push(takeFlag(word, rest));
  }
  return all;
}

function takeFlag(word: string, rest: string[]): Argument {
  const [, long, assigned] = /^(--[^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  const flag = ALIASES[long ?? ""] ?? long ?? SHORT[word.charAt(1)] ?? word;
  const attached = long ? assigned : word.slice(2) || undefined;
  if (SWITCHES.includes(flag)) {
    if (long || !attached) return { flag, values: [], words: [word] };
    // Short switches can be joined, as in `-cp`.
    rest.unshift(`-${attached}`);
    return { flag, values: [], words: [word.slice(0, 2)] };
  }
  if (attached !== undefined) return { flag, values: [attached], words: [word] };
  const nextFlag = rest.findIndex((next) => /^-./.test(next));
  const available = nextFlag < 0 ? rest.length : nextFlag;
  const values = rest.splice(0, TEXTS.includes(flag) ? 1 : LISTS.includes(flag) ? available : Math.min(available, 1));
  return { flag, values, words: [word, ...values] };
}
