import { useEffect } from "react";
import { Disconnected } from "../../client/client.ts";
import { newCommandKey } from "../../client/outbox.ts";
import type { Params } from "../../protocol/methods.ts";
import { useConnection, useHostLink } from "../connection/context.ts";
import { chatPath, navigate, racePath } from "../shell/route.tsx";
import { useAction } from "../ui/use-action.ts";
import { useChoices } from "../ui/use-draft.ts";

export type StartParams = Omit<Params<"chat/create">, "key">;

type Attempt = { key: string; params: StartParams; isPending: boolean };

/**
 * Starts a chat exactly once. An attempt that got no reply is kept, and repeated under the same key when the host is
 * back, also after a reload. `onStarted` is told what was sent.
 */
export function useChatStart(onStarted: (params: StartParams) => void) {
  const { client, key: host } = useHostLink();
  const online = useConnection().status === "online";
  const attempt = useChoices<Attempt>(`start.${host}`);
  const action = useAction();

  async function send(params: StartParams) {
    const startedAt = location.pathname;
    const last = attempt.read();
    const key = (JSON.stringify(last.params) === JSON.stringify(params) && last.key) || newCommandKey();
    attempt.choose({ key, params, isPending: true });
    try {
      const chat = await client.call("chat/create", { ...params, key });
      attempt.clear();
      onStarted(params);
      // The address says whether the person has left. This screen may be gone anyway, as Home replaces it at the first chat.
      if (location.pathname === startedAt) navigate((chat.race ? racePath : chatPath)(chat.id));
    } catch (error) {
      if (error instanceof Disconnected) return;
      attempt.choose({ isPending: false });
      throw error;
    }
  }

  useEffect(() => {
    const { params, isPending } = attempt.read();
    if (online && isPending && params) void action.run(() => send(params));
  }, [online]);

  return {
    action,
    send,
    isWaiting: !online && !!attempt.chosen.isPending,
    stopWaiting: () => attempt.choose({ isPending: false }),
  };
}
