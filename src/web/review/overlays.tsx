import { ChevronRight, ClipboardCheck } from "lucide-react";
import { useEffect } from "react";
import type { Chat } from "../../protocol/chat.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import { useStore } from "../connection/context.ts";
import { onDemand } from "../ui/on-demand.tsx";
import { chatOverlay } from "./chat-overlay.ts";

const ApprovedPlan = onDemand(() => import("./approved-plan.tsx"));
const ChatFolders = onDemand(() => import("../panels/chat-folders.tsx"));
const ContextPanel = onDemand(() => import("../panels/context-panel.tsx"));
const McpPanel = onDemand(() => import("../panels/mcp-panel.tsx"));
const Ledger = onDemand(() => import("./ledger.tsx"));
const LimitDialog = onDemand(() => import("./limit-dialog.tsx"));

export const TimeLimitBar = onDemand(() => import("./time-limit-bar.tsx"));

const close = () => chatOverlay.set(undefined);

/** The pinned plan, and whatever `chatOverlay` names. `seq` counts the chat's commits. */
export function ChatOverlays({ chat, seq, offers }: { chat: Chat; seq: number; offers: ModeOffer[] }) {
  const shown = useStore(chatOverlay);
  const { approvedPlan: plan } = chat;
  useEffect(() => close, []);
  return (
    <>
      {plan && (
        <button
          type="button"
          onPointerEnter={ApprovedPlan.preload}
          onClick={() => chatOverlay.set("plan")}
          className="shrink-0 border-b border-line bg-panel text-sm hover:bg-wash"
        >
          <span className="column flex h-8 items-center gap-2 pointer-coarse:h-11">
            <ClipboardCheck className="size-3.5 shrink-0 text-ok" />
            <span className="shrink-0 text-muted">Approved plan</span>
            <span className="flex-1 truncate text-left">{plan.title}</span>
            <ChevronRight className="size-3.5 shrink-0 text-muted" />
          </span>
        </button>
      )}
      {shown === "plan" && plan && (
        <ApprovedPlan key={plan.request} chat={chat.id} request={plan.request} onClose={close} />
      )}
      {shown === "ledger" && <Ledger chat={chat} seq={seq} onClose={close} />}
      {shown === "mcp" && <McpPanel chat={chat.id} onClose={close} />}
      {shown === "context" && <ContextPanel chat={chat.id} onClose={close} />}
      {shown === "folders" && <ChatFolders chat={chat} onClose={close} />}
      {shown === "limit" && <LimitDialog chat={chat} offers={offers} onClose={close} />}
    </>
  );
}
