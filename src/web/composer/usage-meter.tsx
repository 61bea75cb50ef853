import type { Chat } from "../../protocol/chat.ts";
import { SubscriptionMeter } from "./subscription-meter.tsx";

const NEARLY_FULL = 80;

export function UsageMeter({ chat: { usage, subscription }, onContext }: { chat: Chat; onContext?(): void }) {
  const { costUsd, contextTokens } = usage;
  return (
    <div className="flex items-center gap-2.5 text-xs text-muted tabular-nums">
      {onContext && contextTokens ? (
        <button
          type="button"
          title="Show what fills the context"
          className="-mx-1 flex h-8 items-center rounded-lg px-1 hover:bg-wash pointer-coarse:h-11"
          onClick={onContext}
        >
          <ContextMeter {...usage} />
        </button>
      ) : (
        <ContextMeter {...usage} />
      )}
      {subscription && <SubscriptionMeter subscription={subscription} />}
      {!subscription && costUsd > 0 && (
        <span title="Cost of this chat">{costUsd < 0.005 ? "<$0.01" : `$${costUsd.toFixed(2)}`}</span>
      )}
    </div>
  );
}

function ContextMeter({ contextTokens, contextLimit }: Chat["usage"]) {
  if (!contextTokens) return null;
  if (!contextLimit)
    return <span title="Context used">{contextTokens.toLocaleString([], { notation: "compact" })} tokens</span>;
  const percent = Math.min(100, Math.ceil((100 * contextTokens) / contextLimit));
  const context = `Context used: ${percent}%, ${contextTokens.toLocaleString()} of ${contextLimit.toLocaleString()} tokens`;
  return (
    <span
      role="img"
      aria-label={context}
      title={context}
      className={`flex items-center gap-1 ${percent >= NEARLY_FULL ? "text-warn" : ""}`}
    >
      <svg aria-hidden="true" viewBox="0 0 16 16" fill="none" strokeWidth="2.5" className="size-3.5 -rotate-90">
        <circle cx="8" cy="8" r="6" className="stroke-edge" />
        <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} stroke="currentColor" />
      </svg>
      {percent}%<span className="@max-2xl:hidden">context</span>
    </span>
  );
}
