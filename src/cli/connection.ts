import { Client, Disconnected } from "../client/client.ts";
import { dialLocal, HostNotRunning } from "../client/local.ts";
import { dataPaths } from "../client/paths.ts";
import type { HostInfo } from "../protocol/host.ts";
import { messageOf, Refusal } from "../protocol/refusal.ts";
import { STABLE_WIRE_VERSION, type Wire } from "../protocol/wire.ts";
import { MARKER_VARIABLE, OUTSIDE_ANY_RUN, TERMINAL_TOKEN_VARIABLE } from "../system/marker.ts";
import { remoteHost } from "./target.ts";

const HELLO_SECONDS = 20;

export const paths = dataPaths();

const marker = process.env[MARKER_VARIABLE];

/** The host learns from this token which chat's agent runs the command. */
const agentToken = (marker !== OUTSIDE_ANY_RUN[MARKER_VARIABLE] && marker) || process.env[TERMINAL_TOKEN_VARIABLE];

/** Any sign of an agent counts, so one that lacks a token is still not taken for a person. */
export const insideChat = Boolean(agentToken || process.env.REINS_CHAT);

type Work<Result> = (client: Client, host: HostInfo) => Promise<Result>;

/** A `stable` connection reaches a local host of any release, and can call only `STABLE_METHODS`. */
type Options = { stable?: boolean; reconnect?: boolean };

/** A host runs, and it is of another release. */
export class OtherRelease extends Refusal {}

export function newClient({ stable, reconnect }: Options = {}): Client {
  const hello = stable
    ? { wire: STABLE_WIRE_VERSION, insideChat: insideChat ? process.env.REINS_CHAT || "unknown" : undefined }
    : { agent: insideChat ? { token: agentToken || undefined } : undefined };
  return new Client({ dial, hello, reconnect });
}

async function dial(): Promise<Wire> {
  const name = remoteHost();
  if (!name) return dialLocal(paths);
  const { known, dialRemote } = await loadRemote(name);
  return dialRemote(known);
}

async function loadRemote(name: string) {
  // That host does not know this chat, so it could not hold the agent to its mode.
  refuseInsideChat("reach another host");
  const { readHost } = await import("./remote/known-hosts.ts");
  return { known: readHost(name), ...(await import("./remote/remote-client.ts")) };
}

/** Does the work with the running host, and otherwise what `withoutHost` says. One that `--host` names has to run. */
export async function withRunningHost<Result>(
  work: Work<Result>,
  withoutHost: () => Result | Promise<Result>,
  options?: Options,
): Promise<Result> {
  const name = remoteHost();
  if (name) return loadRemote(name).then(({ known, withRemote }) => withRemote(name, known, work));
  const client = newClient(options);
  try {
    const host = await greet(client);
    return await (host ? work(client, host) : withoutHost());
  } finally {
    client.close();
  }
}

/** Starts the host in the background if none runs. */
export function withHost<Result>(work: Work<Result>, options?: Options): Promise<Result> {
  return withRunningHost(
    work,
    async () => {
      const { startInBackground } = await import("./background.ts");
      await startInBackground(paths.home, {});
      return withRunningHost(work, () => {
        throw new Refusal("unavailable", `The host stopped just after it had started. See ${paths.log}.`);
      });
    },
    options,
  );
}

/** The host guards its own methods. This is for what a command does without it. */
export function refuseInsideChat(action: string): void {
  if (insideChat) throw new Refusal("forbidden", `An agent can't ${action}. Ask the person to do it.`);
}

async function greet(client: Client): Promise<HostInfo | undefined> {
  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    const message = `The host has not answered for ${HELLO_SECONDS} s. If it is suspended in a terminal, resume it.`;
    timer = setTimeout(() => reject(new Refusal("unavailable", message)), HELLO_SECONDS * 1000);
  });
  try {
    return await Promise.race([client.ready(), silence]);
  } catch (error) {
    if (error instanceof HostNotRunning || error instanceof Disconnected) return undefined;
    throw client.connection.get().status === "refused" ? new OtherRelease("unavailable", messageOf(error)) : error;
  } finally {
    clearTimeout(timer);
  }
}
