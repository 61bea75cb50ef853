/** A process of a workspace listens on this TCP port. */
export type ListeningPort = {
  port: number;
  /** This is the name of the dev server that the process belongs to, or else of its program. */
  name: string;
  pid: number;
  /** The process is bound to this address, such as `127.0.0.1`, `::1` or `0.0.0.0`. */
  address: string;
  /** This reaches it from the host's own machine, if it speaks HTTP. */
  url: string;
  isDevServer: boolean;
};

export type DevServer = {
  name: string;
  /** This is what the next start would run. It is `null` for a running server that the project no longer names. */
  command: string | null;
  accepted: boolean;
  state: "running" | "stopped" | "failed";
  /** The rest is about its last run. It was given this port as `PORT`, and may listen on another. */
  port: number | null;
  job: string | null;
  exitCode: number | null;
};

/** `problem` says why the project's commands can't be read. The servers that run are listed even so. */
export type DevServers = { project: string; servers: DevServer[]; problem?: string };

export type RunningServers = { root: string; names: string[]; chats: string[] };
