import { createInterface } from "node:readline";
import { spawn } from "@lydell/node-pty";
import { personsShell, terminalShell } from "../../system/job-shell.ts";
import { MARKER_VARIABLE } from "../../system/marker.ts";
import { SYSTEM } from "../../system/traits.ts";
import type { ShellSpec } from "./messages.ts";
import { ptyInput } from "./pty-input.ts";
import { type Program, SharedTerminal } from "./shared-terminal.ts";

/** These describe the terminal that the host was started in. */
const OTHER_TERMINAL = /^(TMUX(_PANE)?|STY|WINDOW(ID)?|TERMCAP|COLUMNS|LINES|TERM_PROGRAM(_VERSION)?|TERM_SESSION_ID)$/;

/** This is the first process of a shell. It holds the pseudo-terminal and the screen, so both outlive the host. */
export function runShell({ cwd, ...size }: ShellSpec): void {
  const options = { ...size, cwd, name: "xterm-256color", env: shellEnvironment() };
  const { command, args } = terminalShell();
  const pty = spawn(command, args, options);
  const program: Program = {
    write: SYSTEM.hasPtyFiles ? ptyInput(Reflect.get(pty, "fd")) : (text) => pty.write(text),
    resize({ cols, rows }) {
      try {
        pty.resize(cols, rows);
      } catch {
        // The shell has just exited.
      }
    },
    pause: () => pty.pause(),
    resume: () => pty.resume(),
  };
  const terminal = new SharedTerminal(size, program, (viewer, message) =>
    process.stdout.write(`${viewer} ${JSON.stringify(message)}\n`),
  );
  pty.onData((output) => terminal.output(output));
  pty.onExit(async ({ exitCode, signal }) => {
    await terminal.exit(signal ? 128 + signal : exitCode);
    process.stdout.write("", () => process.exit());
  });
  createInterface({ input: process.stdin }).on("line", (line) => terminal.receive(JSON.parse(line)));
}

/** With a run's marker, `reins` would take the person for an agent. The keeper finds the shell as this one's child. */
function shellEnvironment(): Record<string, string | undefined> {
  const kept = Object.entries(process.env).filter(([name]) => name !== MARKER_VARIABLE && !OTHER_TERMINAL.test(name));
  // A service manager may set no locale, and a shell then mangles all but ASCII.
  return { LANG: SYSTEM.locale, ...Object.fromEntries(kept), SHELL: personsShell(), COLORTERM: "truecolor" };
}
