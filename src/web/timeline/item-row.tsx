import { Brain, CircleAlert, Info, Layers, Repeat, Shield, Undo2 } from "lucide-react";
import { memo } from "react";
import type { NoticeBody } from "../../protocol/item.ts";
import { Attachments } from "../composer/attachments.tsx";
import { ReplyPictures } from "../pictures/reply-pictures.tsx";
import { ToolPictures } from "../pictures/tool-pictures.tsx";
import { Markdown } from "../text/markdown.tsx";
import { Hint } from "../ui/hint.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Abandoned } from "./abandoned.tsx";
import { Fold, type Folding } from "./fold.tsx";
import { MessageFooter } from "./message-footer.tsx";
import { RequestRow } from "./request-row.tsx";
import { beginsTurn, type RowProps } from "./rows.ts";
import { EarlierSubagent, ToolRow } from "./tool-row.tsx";
import { ForkButton, PromptActions } from "./turn-actions.tsx";

const JobRow = onDemand(() => import("../commands/job-row.tsx"), <div className="h-7" />);

/** A turn has many messages on the way to its last. With a mouse, their footers show when they are pointed at. */
const ON_HOVER = "pointer-fine:not-group-hover/row:not-focus-within:opacity-0";

export const ItemRow = memo((props: RowProps) => {
  const { item, depth, flashes, endsTurn, group } = props;
  const fork = endsTurn && <ForkButton at={item.id} />;
  const isReply = item.kind === "assistant" && !group;
  return (
    <div
      // The virtualiser turns the pointer off while it scrolls, which is all the time that a reply streams.
      className={`group/row column pointer-events-auto ${flashes ? "flash" : ""}`}
      data-row={props.id}
      data-kind={props.group ?? item.kind}
    >
      <div className={depth ? "border-l border-line pl-4" : ""} style={{ marginLeft: depth && depth * 16 - 10 }}>
        <Content {...props} />
        {isReply && (
          <MessageFooter
            text={item.text}
            at={item.at}
            className={`-mt-2 ${item.streaming ? "invisible" : endsTurn ? "" : ON_HOVER}`}
          >
            {fork}
          </MessageFooter>
        )}
      </div>
      {!isReply && fork && <div className="-ml-2">{fork}</div>}
    </div>
  );
});

function Content({ id, group, summary, item, open, steps, waiting, chatId, cwd, onToggle }: RowProps) {
  const folding = { open, onToggle: () => onToggle(id, !open) };
  if (group === "run") return <Fold {...folding} icon={<Layers />} summary={summary} />;
  if (group === "subagent") return <EarlierSubagent {...folding} id={id} chatId={chatId} steps={steps} />;
  const { text } = item;
  switch (item.kind) {
    case "user":
      if (item.by?.kind === "reins") {
        return (
          <article aria-label="Reins" className="py-2">
            <Fold
              {...folding}
              icon={<Repeat />}
              summary={`Reins${item.unsent ? " (not sent)" : ""}: ${text.split("\n", 1)[0]}`}
            >
              <p className="max-h-96 overflow-y-auto text-muted whitespace-pre-wrap wrap-anywhere">{text}</p>
            </Fold>
          </article>
        );
      }
      return (
        <article aria-label="You" className="flex flex-col items-end py-4">
          <Attachments attachments={item.attachments} />
          <p className="empty:hidden max-h-96 max-w-[85%] overflow-y-auto rounded-2xl bg-wash px-3.5 py-2 whitespace-pre-wrap wrap-anywhere">
            {text}
          </p>
          {item.unsent && <p className="pt-1 text-xs text-muted">Not sent</p>}
          <MessageFooter text={text} at={item.at} className="-mb-3 justify-end">
            {beginsTurn(item) && <PromptActions prompt={item} />}
          </MessageFooter>
        </article>
      );
    case "assistant":
      return (
        <article aria-label="Agent" className="py-2" aria-busy={item.streaming}>
          <ReplyPictures reply={item} chat={chatId} cwd={cwd}>
            <Markdown text={text} streaming={item.streaming} />
          </ReplyPictures>
        </article>
      );
    case "thinking":
      return (
        <Fold {...folding} icon={<Brain />} summary={item.streaming ? "Thinking…" : "Thought"}>
          <div className="text-muted">
            <Markdown text={text} streaming={item.streaming} />
          </div>
        </Fold>
      );
    case "tool":
      return (
        <>
          <ToolRow {...folding} item={item} steps={steps} waiting={waiting} chatId={chatId} cwd={cwd} />
          <ToolPictures call={item} chat={chatId} cwd={cwd} />
        </>
      );
    case "request":
      return item.outcome && <RequestRow {...folding} request={item.request} outcome={item.outcome} cwd={cwd} />;
    case "notice":
      if (item.job) return <JobRow {...folding} notice={item} job={item.job} chatId={chatId} />;
      if (item.topic !== "rewind") return <Notice {...folding} notice={item} />;
      return (
        <Fold {...folding} icon={<Undo2 />} summary={text}>
          <Abandoned
            chatId={chatId}
            cwd={cwd}
            notice={item.id}
            ItemRow={ItemRow}
            onGrow={() => onToggle(item.id, true)}
          />
        </Fold>
      );
    default:
      return <p className="py-1 text-sm text-muted wrap-anywhere">{text}</p>;
  }
}

function Notice({ notice: { topic, text, detail }, ...folding }: Folding & { notice: NoticeBody }) {
  const Icon = topic === "error" ? CircleAlert : topic === "mode" ? Shield : Info;
  if (detail) {
    return (
      <Fold {...folding} icon={<Icon />} summary={text}>
        <pre className="well code max-h-60 overflow-y-auto px-3 py-2 whitespace-pre-wrap wrap-anywhere">{detail}</pre>
      </Fold>
    );
  }
  return (
    <p className={`flex gap-2 py-1 text-sm wrap-anywhere ${topic === "error" ? "text-danger" : "text-muted"}`}>
      <Icon className="mt-0.75 size-3.5 shrink-0" />
      <span>
        <Hint text={text} />
      </span>
    </p>
  );
}
