import { CornerDownRight, GitBranch, GitMerge, GitPullRequest, Pin, Radio, Square } from "lucide-react";
import { memo } from "react";
import { isWorking } from "../../core/view.ts";
import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import type { Overview } from "../../protocol/overview.ts";
import { resetTime } from "../../protocol/subscription.ts";
import { CheckMark } from "../branch/check-mark.tsx";
import { chatPath, Link } from "../shell/route.tsx";
import { Exact } from "../text/exact.tsx";
import { ChatMark } from "./chat-mark.tsx";
import { rowTitle } from "./groups.ts";
import { type RowState, stateOf } from "./row-state.ts";

const TONES: Partial<Record<RowState, string>> = { question: "text-warn", stuck: "text-danger", failed: "text-danger" };

/** Each of these keeps its identity until it changes, so one chat's work redraws no other row. */
type Props = {
  chat: Chat;
  depth: number;
  age: string;
  /** This names its host, its project and its agent. */
  place: string;
  overview?: Overview;
  /** This names the dev servers that run in its workspace. */
  servers?: string;
  /** This is absent unless chats are being selected. */
  isSelected?: boolean;
  onSelect?(id: string): void;
};

export const ChatRow = memo(function ChatRow(props: Props) {
  const { chat, depth, age, place, overview, servers, isSelected, onSelect } = props;
  const isSelecting = isSelected !== undefined;
  const branch = branchLabel(chat, overview);
  const BranchIcon = overview?.work === "merged" ? GitMerge : GitBranch;
  const indent = { marginLeft: `${Math.min(depth, 3) * 1.5}rem` };
  const gist = gistLine(chat);
  return (
    <div className={`group/row relative ${isSelected ? "bg-accent/8" : "hover:bg-wash"}`}>
      <Link
        href={chatPath(chat.id)}
        data-row={chat.id}
        onClickCapture={(event) => {
          // Enter still opens the chat.
          if (!isSelecting || !event.detail) return;
          event.preventDefault();
          event.stopPropagation();
          onSelect?.(chat.id);
        }}
        className="relative flex scroll-my-16 flex-col gap-x-5 gap-y-0.5 rounded-[inherit] px-3.5 py-2.5 text-sm -outline-offset-2 @2xl:flex-row @2xl:py-2"
      >
        <span className="relative min-w-0 flex-1" style={indent}>
          {depth > 0 && <CornerDownRight className="absolute top-0.5 -left-5 size-3.5 text-muted/60" />}
          <span className="flex items-center gap-2.5">
            <span className={`truncate max-md:text-base max-md:leading-5 ${chat.unread ? "font-semibold" : ""}`}>
              {rowTitle(chat, depth)}
            </span>
            <ChatMark
              chat={chat}
              className={isSelecting ? "opacity-0" : onSelect ? "group-has-[button:hover]/row:opacity-0" : ""}
            />
            {chat.pinned && <Pin role="img" aria-label="Pinned" className="-ml-1 size-3 shrink-0 text-muted" />}
            {chat.mode === "full" && <span className="shrink-0 text-xs text-danger">{MODE_LABELS.full}</span>}
            <span className="ml-auto text-xs text-muted tabular-nums @2xl:hidden">{age}</span>
          </span>
          <span
            title={gist}
            className={`line-clamp-2 pl-6.5 wrap-anywhere ${TONES[stateOf(chat)] ?? "text-muted @2xl:line-clamp-1"}`}
          >
            {gist}
          </span>
        </span>
        <span
          className="flex min-w-0 items-center gap-x-2 text-xs leading-5 whitespace-nowrap text-muted @max-2xl:pl-6.5 @2xl:items-start @2xl:gap-x-4"
          style={indent}
        >
          <span className="flex min-w-0 gap-x-2 overflow-hidden @max-2xl:h-5 @max-2xl:flex-1 @max-2xl:flex-wrap @2xl:w-40 @2xl:flex-col @4xl:w-48">
            <span className="max-w-full shrink-0 truncate">{place}</span>
            {branch && (
              <span
                title={branch}
                className="flex min-w-0 items-center gap-1 overflow-hidden @max-2xl:grow @max-2xl:basis-20"
              >
                <BranchIcon className="size-3 shrink-0" />
                <span className="truncate">
                  <Exact text={branch.replace(/^reins\//, "")} />
                </span>
              </span>
            )}
          </span>
          <span className="flex shrink-0 gap-x-2 tabular-nums @2xl:w-22 @2xl:flex-col @2xl:items-end">
            {overview && <Facts overview={overview} servers={servers} isWorking={isWorking(chat)} />}
          </span>
          <span className="w-7 text-right tabular-nums @max-2xl:hidden">{age}</span>
        </span>
      </Link>
      {isSelecting ? (
        <input
          type="checkbox"
          aria-label={`Select ${chat.title}`}
          tabIndex={-1}
          checked={isSelected}
          onChange={() => onSelect?.(chat.id)}
          style={indent}
          className="absolute top-3 left-3.5 size-4 accent-accent-fill @2xl:top-2.5"
        />
      ) : (
        onSelect && (
          <button
            type="button"
            title="Select"
            tabIndex={-1}
            onClick={() => onSelect(chat.id)}
            style={indent}
            className="absolute top-1 left-1.5 hidden p-2 opacity-0 group-hover/row:block hover:opacity-100 @2xl:top-0.5"
          >
            <Square className="size-4 text-muted" />
          </button>
        )
      )}
    </div>
  );
});

/** The usual branch goes without saying, unless it has changes. */
function branchLabel(chat: Chat, overview?: Overview): string | undefined {
  const branch = overview?.branch ?? chat.worktree?.branch;
  return (branch === "main" || branch === "master") && !overview?.additions && !overview?.deletions
    ? undefined
    : branch;
}

function gistLine(chat: Chat): string {
  const { resumesAt, failure, status, summary } = chat;
  if (chat.slotTicket) return "Waits for a free slot";
  if (resumesAt) {
    const cause = chat.stalledBy === "outage" ? "The service is down" : "A usage limit is reached";
    return `${cause}. Resumes ${resetTime(resumesAt, Date.now())}`;
  }
  if (status === "failed" && failure) return failure.message;
  const [later] = chat.later ?? [];
  if (later && stateOf(chat) === "held") {
    const what = later.wakeUp?.reason ?? later.text;
    return `${later.wakeUp ? "Wakes" : "Sends"} ${resetTime(later.at, Date.now())}: ${what}`;
  }
  if (chat.autoCheck?.state === "running") return "Running the check…";
  if (status !== "running") return summary || "No reply";
  const todo = chat.todos.find((each) => each.status === "active")?.text;
  return [todo, chat.step].filter(Boolean).join(" · ") || summary || "Working…";
}

function Facts({ overview, servers, isWorking }: { overview: Overview; servers?: string; isWorking: boolean }) {
  const { additions, deletions, check, pr, work } = overview;
  const isFailing = pr?.isFailing && pr.state !== "merged" && pr.state !== "closed";
  const request = pr && `Pull request ${pr.number}: ${pr.state}${isFailing ? ", with failing checks" : ""}`;
  const serving = `Dev servers: ${servers}`;
  return (
    <>
      <span className="flex h-5 gap-1.5 @max-2xl:empty:hidden">
        {overview.hasConflicts ? (
          <span className="text-danger">Conflicts</span>
        ) : work === "merged" ? (
          "Merged"
        ) : (
          <>
            {additions > 0 && <span className="text-ok">+{additions.toLocaleString("en")}</span>}
            {deletions > 0 && <span className="text-danger">−{deletions.toLocaleString("en")}</span>}
          </>
        )}
      </span>
      <span className="flex h-5 items-center gap-2 empty:hidden">
        {servers && (
          <span role="img" aria-label={serving} title={serving}>
            <Radio className="size-3.5 text-accent" />
          </span>
        )}
        {request && (
          <span
            role="img"
            aria-label={request}
            title={request}
            className={`flex items-center gap-0.5 ${isFailing ? "text-danger" : pr.state === "open" ? "text-ok" : ""} ${pr.state === "closed" ? "line-through" : ""}`}
          >
            <GitPullRequest className="size-3" />
            {pr.number}
          </span>
        )}
        {/* A working agent may outdate a result at any moment. */}
        {check && (check === "running" || !isWorking) && <CheckMark check={{ state: check }} />}
      </span>
    </>
  );
}
