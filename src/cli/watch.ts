import pLimit from "p-limit";
import type { Client } from "../client/client.ts";
import type { ChatEvent } from "../protocol/chat.ts";
import { newClient, withHost } from "./connection.ts";
import { warn } from "./output.ts";

type Watcher = (event: ChatEvent, client: Client) => void | Promise<void>;

/** Hands over a chat's events, one at a time and across restarts of the host, until `signal` aborts. */
export async function watchChat(chat: string, signal: AbortSignal, watcher: Watcher): Promise<void> {
  // Only now is a host started. One that a person stops later stays stopped.
  const { id } = await withHost((client) => client.call("chat/get", { chat }));
  if (signal.aborted) return;
  const client = newClient({ reconnect: true });
  await new Promise((resolve, reject) => {
    signal.addEventListener("abort", resolve);

    const inOrder = pLimit(1);
    const { error } = client.openChat(id, (event) => {
      inOrder(() => (signal.aborted ? undefined : watcher(event, client))).catch(reject);
    });
    error.subscribe(() => error.get() && reject(error.get()));

    let wasOnline = true;
    client.connection.subscribe(() => {
      const { status, reason } = client.connection.get();
      if (status === "refused") reject(new Error(reason));
      else if (status === "offline" && wasOnline && !signal.aborted) warn("The host is away. Waiting for it…");
      wasOnline = status === "online";
    });
  }).finally(() => client.close());
}
