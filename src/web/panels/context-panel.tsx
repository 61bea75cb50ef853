import type { ContextShare } from "../../protocol/inspection.ts";
import { useQuery } from "../connection/use-query.ts";
import { Hint } from "../ui/hint.tsx";
import { Panel, Unanswered } from "./panel.tsx";

export default function ContextPanel({ chat, onClose }: { chat: string; onClose(): void }) {
  const { value: context, error, refresh } = useQuery("chat/context", { chat });
  return (
    <Panel label="Context" onClose={onClose}>
      {context ? (
        <>
          <p>
            About {context.tokens.toLocaleString()} of {context.limit.toLocaleString()} tokens are in use.
          </p>
          <ul className="space-y-3">
            {context.parts.map((part) => (
              <li key={part.name}>
                {part.details.length ? (
                  <details>
                    <summary>
                      <Share {...part} className="w-[calc(100%-1.1rem)]" />
                    </summary>
                    <div className="max-h-40 overflow-y-auto py-1 pl-4 text-xs text-muted">
                      {part.details.map((detail) => (
                        <Share key={detail.name} {...detail} />
                      ))}
                    </div>
                  </details>
                ) : (
                  <Share {...part} />
                )}
                <div className="mt-1 h-1.5 overflow-hidden rounded-full bg-wash">
                  <div
                    className="h-full min-w-1 rounded-full bg-accent-fill"
                    style={{ width: `${(100 * part.tokens) / context.limit}%` }}
                  />
                </div>
              </li>
            ))}
          </ul>
          <p className="text-xs leading-5 text-muted">
            These are the agent's estimates. {context.compacts && "At the limit, it compacts the conversation. "}
            <Hint text="`/compact` frees room now." />
          </p>
        </>
      ) : (
        <Unanswered error={error} refresh={refresh} />
      )}
    </Panel>
  );
}

function Share({ name, tokens, className = "w-full" }: ContextShare & { className?: string }) {
  return (
    <span className={`inline-flex justify-between gap-3 ${className}`}>
      <span className="min-w-0 wrap-anywhere">{name}</span>
      <span className="text-muted tabular-nums">{tokens.toLocaleString()}</span>
    </span>
  );
}
