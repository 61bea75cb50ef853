// Code outside this folder asks what the system can do, and never which system it is.

const UNIX = {
  /** A process can lead a session, whose members one signal reaches. Windows would give it a console window. */
  hasSessions: true,
  /** A local socket is a file, and not a named pipe. */
  hasSocketFiles: true,
  /** A file's mode says who may read it. */
  hasFileModes: true,
  /** Making a symbolic link takes no privilege. */
  hasFreeLinks: true,
  /** A program's file can be removed while it runs. */
  removesRunningPrograms: true,
  /** There is a `/bin/sh`. */
  hasPosixShell: true,
  /** A pseudo-terminal is a file descriptor. */
  hasPtyFiles: true,
  /** SQLite can keep its shared index in memory, with `unix-excl`. */
  hasExclusiveVfs: true,
  /** The start time of a process is counted in ticks from the boot. */
  countsStartInTicks: false,
  /** The profile of a login shell may replace `PATH`, as Debian's does. */
  profileReplacesPath: false,
  /** The sandbox is Seatbelt, which has settings of its own. */
  hasSeatbelt: false,
  homeVariable: "HOME",
  programEnding: "",
  /** This UTF-8 locale is always installed. */
  locale: "C.UTF-8",
  /** An organisation's policy for each agent is in these folders. */
  claudePolicyFolder: "/etc/claude-code",
  geminiPolicyFolder: "/etc/gemini-cli",
  /** Claude Code's sandbox has its temporary folder in `TMPDIR`, and not always in `/tmp`. */
  claudeObeysTmpdir: false,
  /** Tailscale is here if it is not on the `PATH`. The macOS app never is, and a service's `PATH` may be old. */
  tailscalePlaces: [] as string[],
  /** These folders in the home folder hold the system's passwords and the browsers' logins. */
  loginFolders: [".local/share/keyrings", ".mozilla", ".config/google-chrome", ".config/chromium"],
};

type Traits = typeof UNIX;

const DIFFERENCES: Partial<Record<NodeJS.Platform, Partial<Traits>>> = {
  linux: { countsStartInTicks: true, profileReplacesPath: true, claudeObeysTmpdir: true },
  darwin: {
    hasSeatbelt: true,
    locale: "en_US.UTF-8",
    claudePolicyFolder: "/Library/Application Support/ClaudeCode",
    geminiPolicyFolder: "/Library/Application Support/GeminiCli",
    tailscalePlaces: ["/Applications/Tailscale.app/Contents/MacOS/Tailscale"],
    loginFolders: [
      "Library/Keychains",
      "Library/Cookies",
      ...["Firefox", "Google/Chrome", "Chromium", "Microsoft Edge"].map(
        (name) => `Library/Application Support/${name}`,
      ),
    ],
  },
  win32: {
    hasSessions: false,
    hasSocketFiles: false,
    hasFileModes: false,
    hasFreeLinks: false,
    removesRunningPrograms: false,
    hasPosixShell: false,
    hasPtyFiles: false,
    hasExclusiveVfs: false,
    homeVariable: "USERPROFILE",
    programEnding: ".exe",
    claudePolicyFolder: "C:\\Program Files\\ClaudeCode",
    geminiPolicyFolder: "C:\\ProgramData\\gemini-cli",
    tailscalePlaces: ["C:\\Program Files\\Tailscale\\tailscale.exe"],
  },
};

export const SYSTEM: Traits = { ...UNIX, ...DIFFERENCES[process.platform] };

/** Returns the address of a local socket on a system that has no socket files. */
export function pipeAddress(name: string): string {
  return `\\\\.\\pipe\\${name}`;
}
