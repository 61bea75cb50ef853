import type { Chat } from "../../protocol/chat.ts";
import { SubscriptionMeter } from "./subscription-meter.tsx";

const NEARLY_FULL = 80;
const TOKENS = new Intl.NumberFormat(undefined, { notation: "compact" });

export function UsageMeter({ chat: { usage, subscription } }: { chat: Chat }) {
  const { costUsd, contextTokens, contextLimit } = usage;
  const percent = contextTokens && contextLimit ? Math.min(100, Math.ceil((100 * contextTokens) / contextLimit)) : 0;
  const context = `Context used: ${percent}%, ${contextTokens?.toLocaleString()} of ${contextLimit?.toLocaleString()} tokens`;
  return (
    <div className="flex items-center gap-2.5 text-xs text-muted tabular-nums">
      {percent > 0 && (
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
      )}
      {!contextLimit && !!contextTokens && <span title="Context used">{TOKENS.format(contextTokens)} tokens</span>}
      {subscription && <SubscriptionMeter subscription={subscription} />}
      {!subscription && costUsd > 0 && (
        <span title="Cost of this chat">{costUsd < 0.005 ? "<$0.01" : `$${costUsd.toFixed(2)}`}</span>
      )}
    </div>
  );
}
