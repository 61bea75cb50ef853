import { ScanEye } from "lucide-react";
import { useEffect, useState } from "react";
import type { Client } from "../../client/client.ts";
import type { Chat } from "../../protocol/chat.ts";
import { useAgentName } from "../attempts/agent-choice.tsx";
import { useChats, useClient } from "../connection/context.ts";
import { useCustomQuery } from "../connection/use-query.ts";
import type { Comment } from "../review/comments.ts";
import type { Comments } from "../review/use-comments.ts";
import { chatPath, Link } from "../shell/route.tsx";
import { Markdown } from "../text/markdown.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { useAction } from "../ui/use-action.ts";
import { useChoices } from "../ui/use-draft.ts";
import { AskDialog } from "./ask-dialog.tsx";
import { findingAnchor, findingPath } from "./finding-comments.ts";

export function AskForOpinion({ chat }: { chat: Chat }) {
  const [isAsking, setAsking] = useState(false);
  return (
    <>
      <Button onClick={() => setAsking(true)}>
        <ScanEye className="size-4" />
        Second opinion…
      </Button>
      {isAsking && <AskDialog chat={chat} onClose={() => setAsking(false)} />}
    </>
  );
}

export function Opinions({ chat, comments }: { chat: Chat; comments: Comments }) {
  return useChats()
    ?.filter(({ reviews, archived }) => reviews === chat.id && !archived)
    .sort((a, b) => a.createdAt - b.createdAt)
    .map((reviewer) => <OpinionCard key={reviewer.id} author={chat} reviewer={reviewer} comments={comments} />);
}

function OpinionCard({ author, reviewer, comments }: { author: Chat; reviewer: Chat; comments: Comments }) {
  const client = useClient();
  const action = useAction();
  const name = useAgentName(reviewer);
  const { id, status, updatedAt } = reviewer;
  const { value: opinion, error } = useCustomQuery(
    "opinion/read",
    status === "idle" ? { id, updatedAt } : undefined,
    (client) => readOpinion(client, author, id),
  );
  // A reply becomes comments once on each device, so that a dropped one stays dropped.
  const taken = useChoices<Record<string, number>>(`opinions.${author.id}`);
  useEffect(() => {
    if (!opinion || taken.read()[id] === updatedAt) return;
    comments.add(opinion.comments.map((comment) => ({ ...comment, from: { chat: id, name } })));
    taken.choose({ [id]: updatedAt });
    client.call("chat/markRead", { chat: id, seen: updatedAt }).catch(() => {});
  }, [opinion]);

  const dismiss = () =>
    action.run(async () => {
      await client.call("chat/archive", { chat: id, archived: true });
      comments.drop(({ from }) => from?.chat === id);
    });
  const count = opinion?.findings.length ?? 0;
  const problem = error ?? (status === "failed" && reviewer.failure?.message);
  return (
    <aside
      aria-label="Second opinion"
      className="space-y-1 rounded-lg border border-line bg-panel px-3 pt-1 pb-2 text-sm"
    >
      <div className="flex items-center gap-2">
        {status === "running" ? <Spinner /> : <ScanEye className="size-4 shrink-0 text-muted" />}
        <Link href={chatPath(id)} className="min-w-0 truncate py-2 font-medium hover:underline">
          {name}
        </Link>
        <span role="status" className="flex-1 whitespace-nowrap text-muted">
          {status === "running" && "is reviewing"}
          {opinion?.parsed && `${count || "No"} ${count === 1 ? "finding" : "findings"}`}
        </span>
        <Button look="quiet" className="-mr-2" disabled={action.busy} onClick={dismiss}>
          {status === "running" ? "Stop" : "Dismiss"}
        </Button>
      </div>
      {problem && <p className="text-danger wrap-anywhere">{problem}</p>}
      {opinion && !opinion.parsed && (
        <p className="text-muted">
          {opinion.remarks ? "Its reply is not a list of findings, so here is all of it." : "It ended without a reply."}
        </p>
      )}
      {opinion?.remarks && <Markdown text={opinion.remarks} />}
      {opinion?.remarks && !comments.textAt(`remarks ${id}`) && (
        <Button
          look="quiet"
          className="-ml-3"
          onClick={() =>
            comments.add([
              {
                ...findingAnchor("", { text: "" }),
                key: `remarks ${id}`,
                text: opinion.remarks,
                from: { chat: id, name },
              },
            ])
          }
        >
          Add this as a comment
        </Button>
      )}
      <ActionError action={action} />
    </aside>
  );
}

async function readOpinion(client: Client, author: Chat, reviewer: string) {
  const opinion = await client.call("opinion/read", { chat: reviewer });
  const paths = new Set(opinion.findings.map((finding) => findingPath(finding, author.cwd)));
  const texts = new Map<string, string>();
  await Promise.all(
    [...paths].filter(Boolean).map(async (path) => {
      const view = await client.call("file/view", { chat: author.id, path }).catch(() => undefined);
      if (view?.kind === "text") texts.set(path, view.text);
    }),
  );
  // A line shows one comment, so findings on the same line share it.
  const byPlace = new Map<string, Comment>();
  for (const finding of opinion.findings) {
    const path = findingPath(finding, author.cwd);
    const anchor = findingAnchor(path, finding, texts.get(path));
    const key = `${reviewer} ${anchor.place}`;
    byPlace.set(key, { ...anchor, key, text: [byPlace.get(key)?.text, finding.text].filter(Boolean).join("\n\n") });
  }
  return { ...opinion, comments: [...byPlace.values()] };
}
