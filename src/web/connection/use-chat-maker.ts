import { useEffect, useRef, useState } from "react";
import { newCommandKey } from "../../client/outbox.ts";
import type { Chat } from "../../protocol/chat.ts";
import { chatPath, navigate } from "../shell/route.tsx";
import { useAction } from "../ui/use-action.ts";
import { useChoices } from "../ui/use-draft.ts";
import { useHostLink } from "./context.ts";

/** After this long, asking for the same again means another chat, and not the one whose reply was lost. */
const RETRY_MS = 10 * 60_000;

/** Runs a long command that gives a chat, follows its progress, and opens the chat if the person is still here. */
export function useChatMaker() {
  const { client, key: host } = useHostLink();
  const action = useAction();
  const [fraction, setFraction] = useState(0);
  const lastTry = useChoices<{ what: string; key: string; at: number }>(`making.${host}`);
  const here = useRef(false);
  useEffect(() => {
    here.current = true;
    return () => {
      here.current = false;
    };
  }, []);

  /** Trying the same `what` again uses the same key, also after a reload, so a lost reply makes no second chat.
   * A command that gives no chat has put a question to the person first. */
  async function make(what: string, command: (key: string) => Promise<Chat | undefined>) {
    if (action.busy) return;
    const last = lastTry.read();
    const key = (last.what === what && Date.now() - (last.at ?? 0) < RETRY_MS && last.key) || newCommandKey();
    lastTry.choose({ what, key, at: Date.now() });
    setFraction(0);
    const stop = client.onProgress(key, (done, total) => setFraction(total ? done / total : 0));
    await action.run(async () => {
      const chat = await command(key);
      lastTry.clear();
      if (chat && here.current) navigate(chatPath(chat.id));
    });
    stop();
  }

  return { action, fraction, make };
}
