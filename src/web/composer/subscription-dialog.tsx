import type { Subscription } from "../../protocol/chat.ts";
import { currentWindows, percentUsed, resetTime } from "../../protocol/subscription.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { useNow } from "../ui/use-now.ts";

export default function SubscriptionDialog({ subscription, onClose }: { subscription: Subscription; onClose(): void }) {
  const now = useNow();
  return (
    <Dialog label="Usage limits" onClose={onClose} className="max-w-sm max-md:mt-16">
      <div className="space-y-4 p-5 text-sm">
        <h2 className="text-base font-semibold">Usage limits</h2>
        {currentWindows(subscription, now).map((window) => (
          <div key={window.name} className="space-y-1.5">
            <p className="flex justify-between">
              <span className="font-medium">{window.name}</span> <span>{percentUsed(window)}% used</span>
            </p>
            <div className="h-1.5 overflow-hidden rounded-full bg-line">
              <div className="h-full bg-accent-fill" style={{ width: `${percentUsed(window)}%` }} />
            </div>
            {window.resetsAt && <p className="text-xs text-muted">Resets {resetTime(window.resetsAt, now)}</p>}
          </div>
        ))}
        {subscription.extraUsage && <p className="text-warn">A limit is reached, and extra usage is being billed.</p>}
        <p className="text-muted">These count all use of your subscription, up to this chat's last reply.</p>
        <div className="flex justify-end">
          <Button onClick={onClose}>Close</Button>
        </div>
      </div>
    </Dialog>
  );
}
