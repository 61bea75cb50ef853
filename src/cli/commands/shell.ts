import { type ShellDisplay, ShellLink, withinLimits } from "../../client/shell-link.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { newClient, withHost } from "../connection.ts";
import { warn } from "../output.ts";

const DETACH = "\x1d";
/**
 * This turns off every mode that a shell can have set. Unlike a reset, it keeps the terminal's own history. Resetting
 * the scroll region moves the cursor, which is therefore saved around it.
 */
const PLAIN_MODES =
  "\x1b7\x1b[r\x1b[?6l\x1b8\x1b[m\x1b(B\x1b[4l\x1b[0 q\x1b[?1;5;9;45;66;1000;1002;1003;1006;2004;2026l\x1b[?7;25h";
const LEAVE_ALTERNATE_SCREEN = "\x1b[?1049l";
// biome-ignore lint/suspicious/noControlCharactersInRegex: An escape begins the sequence.
const SCREEN_SWITCH = /\x1b\[\?(?:\d+;)*(?:47|1047|1049)(?:;\d+)*([hl])/g;

export async function run(chat: string, options: { new?: boolean; number?: number }): Promise<void> {
  const { stdin } = process;
  if (!stdin.isTTY || !process.stdout.isTTY)
    throw new Refusal("invalid", "`reins shell` needs a terminal. In a script, use `reins run`.");
  const display = new OwnTerminal();
  const shell = await withHost(async (client) => {
    if (options.number === undefined)
      return client.call("shell/open", { chat, reuse: !options.new, room: withinLimits(display.room()) });
    const found = (await client.call("shell/list", { chat })).find(({ number }) => number === options.number);
    if (!found) throw new Refusal("not-found", `This workspace has no shell ${options.number}. --new opens one.`);
    return found;
  });
  // A shell that showed itself would echo its own output without end.
  if (shell.id === process.env.REINS_SHELL)
    throw new Refusal("conflict", `This is shell ${shell.number} already. --new opens another.`);
  warn(`Shell ${shell.number}. Ctrl+] leaves it running.`);

  const client = newClient({ reconnect: true });
  const link = new ShellLink(client, shell.id, display, { takesSize: true });
  const left = new Promise<undefined>((resolve) => {
    process.once("SIGTERM", () => resolve(undefined));
    stdin.setRawMode(true).setEncoding("utf8");
    stdin.on("data", (keys: string) => (keys === DETACH ? resolve(undefined) : link.type(keys)));
  });
  process.stdout.on("resize", () => link.resize());
  client.connection.subscribe(() => display.showAway(client.connection.get().status === "offline"));
  const exit = await Promise.race([link.ended, left]).finally(() => {
    display.restore();
    link.close();
    client.close();
    stdin.setRawMode(false).pause();
  });
  if (!exit) return warn(`\nShell ${shell.number} runs on.`);
  if (exit.exitCode === null) throw new Refusal("unavailable", exit.problem ?? "The shell was closed.");
  process.exitCode = exit.exitCode;
}

class OwnTerminal implements ShellDisplay {
  #hasDrawn = false;
  #isAlternate = false;
  #isSilent = false;

  room() {
    return { cols: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
  }

  show(message: Parameters<ShellDisplay["show"]>[0]): void {
    if (message.type === "size") return;
    // The first screen pushes what the terminal showed into its history.
    const clear = `${this.#hasDrawn ? "" : "\n".repeat(this.room().rows - 1)}\x1b[H\x1b[J`;
    process.stdout.write((message.type === "screen" ? this.#plain() + clear : "") + message.text);
    for (const [, action] of message.text.matchAll(SCREEN_SWITCH)) this.#isAlternate = action === "h";
    this.#hasDrawn = true;
    this.#isSilent = false;
  }

  drawn(): Promise<unknown> {
    return new Promise((resolve) => process.stdout.write("", resolve));
  }

  /** The next screen wipes this out. */
  showAway(isAway: boolean): void {
    if (!isAway || this.#isSilent) return;
    this.#isSilent = true;
    process.stdout.write("\r\n\x1b[mThe host is away. Waiting for it… (Ctrl+] leaves)");
  }

  restore(): void {
    this.#isSilent = true;
    process.stdout.write(this.#plain());
  }

  /** Leaving the alternate screen moves the cursor, even if the terminal was not on it. */
  #plain(): string {
    const leave = this.#isAlternate ? LEAVE_ALTERNATE_SCREEN : "";
    this.#isAlternate = false;
    return leave + PLAIN_MODES;
  }
}
