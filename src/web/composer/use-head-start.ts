import { useEffect, useRef } from "react";
import { PREWARM_LIFE_MS } from "../../protocol/limits.ts";
import { useClient, useConnection } from "../connection/context.ts";

const RENEW_MS = PREWARM_LIFE_MS / 4;
/** Stepping through the modes must not start an agent in each. */
const SETTLE_MS = 150;

/**
 * Has the host start the agent while `text` is typed. A draft that is only shown starts nothing, and nor does a `place`
 * that is only passed through. `ask` is called again when `choices` change, and is `undefined` if no start is needed.
 */
export function useHeadStart(text: string, place: string, choices: unknown[], ask?: () => Promise<unknown>) {
  const client = useClient();
  const online = useConnection().status === "online";
  const typed = useRef({ text, place: "", at: 0 });
  const asked = useRef<{ target: string; at: number }>(undefined);
  const target = online && ask && text.trim() ? JSON.stringify([place, choices]) : undefined;

  // Whatever goes wrong here, Send reports it.
  function stop() {
    if (asked.current) client.call("typing/stop", {}).catch(() => {});
    asked.current = undefined;
  }

  useEffect(() => {
    const now = Date.now();
    // The text also changes when it is typed in another tab.
    const isKeystroke = text !== typed.current.text && document.hasFocus();
    if (isKeystroke) typed.current = { text, place, at: now };
    if (!target || typed.current.place !== place || now - typed.current.at > PREWARM_LIFE_MS) return stop();
    if (asked.current?.target === target && now - asked.current.at < RENEW_MS) return;
    const start = () => {
      asked.current = { target, at: now };
      ask?.().catch(() => {});
    };
    if (isKeystroke) return start();
    const timer = setTimeout(start, SETTLE_MS);
    return () => clearTimeout(timer);
  }, [text, target]);

  useEffect(() => stop, [client]);
}
