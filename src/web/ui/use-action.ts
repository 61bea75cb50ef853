import { useState } from "react";
import { Unanswered } from "../../client/client.ts";
import { messageOf } from "../../protocol/refusal.ts";

/** Runs what a person asked for, tells whether it worked, and keeps the reason if not. */
export function useAction() {
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<string>();

  async function run(action: () => Promise<unknown>): Promise<boolean> {
    setBusy(true);
    setError(undefined);
    try {
      await action();
      return true;
    } catch (cause) {
      setError(messageOf(cause) + (cause instanceof Unanswered ? " The host may have done it all the same." : ""));
      return false;
    } finally {
      setBusy(false);
    }
  }

  return { run, busy, error, dismiss: () => setError(undefined) };
}

export type Action = ReturnType<typeof useAction>;
