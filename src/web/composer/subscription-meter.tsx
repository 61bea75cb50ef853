import { useState } from "react";
import type { Subscription } from "../../protocol/chat.ts";
import { currentWindows, percentUsed } from "../../protocol/subscription.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { useNow } from "../ui/use-now.ts";

const SubscriptionDialog = onDemand(() => import("./subscription-dialog.tsx"));

const NEARLY_USED = 80;

/** Shows the fullest window, since that one will stop the chat first. A tap shows them all. */
export function SubscriptionMeter({ subscription }: { subscription: Subscription }) {
  const [isOpen, setOpen] = useState(false);
  const [fullest] = currentWindows(subscription, useNow()).sort((a, b) => b.used - a.used);
  if (!fullest) return null;
  const percent = percentUsed(fullest);
  return (
    <>
      <button
        type="button"
        aria-label={`${fullest.name} limit: ${percent}% used`}
        aria-haspopup="dialog"
        className={`h-8 cursor-pointer hover:underline pointer-coarse:h-11 ${percent >= NEARLY_USED ? "text-warn" : ""}`}
        onClick={() => setOpen(true)}
      >
        {subscription.extraUsage ? "Extra usage" : `${fullest.name} ${percent}%`}
      </button>
      {isOpen && <SubscriptionDialog subscription={subscription} onClose={() => setOpen(false)} />}
    </>
  );
}
