import { File, FileX, Folder } from "lucide-react";
import { Fragment, useMemo } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { useQuery } from "../connection/use-query.ts";
import type { Comments } from "../review/use-comments.ts";
import { folderName } from "../text/paths.ts";
import { Callout } from "../ui/callout.tsx";
import { CodeLines } from "./code-lines.tsx";
import { FileName } from "./file-card.tsx";
import { fileLines } from "./lines.ts";

const ICONS = { folder: Folder, file: File, other: FileX };

type Props = { chat: Chat; path: string; onPath(path: string): void; comments: Comments };

export function FileBrowser({ chat, path, onPath, comments }: Props) {
  const { value: view, error } = useQuery("file/view", { chat: chat.id, path });
  const names = path ? path.split("/") : [];
  const lines = useMemo(() => (view?.kind === "text" ? fileLines(view.text) : []), [view]);
  const remark = (text: string) => <p className="py-6 text-center text-sm text-muted">{text}</p>;
  return (
    <>
      <nav aria-label="Path" className="flex flex-wrap items-center text-sm text-muted">
        {[folderName(chat.cwd), ...names].map((name, depth) => (
          <Fragment key={depth}>
            {depth > 0 && "/"}
            <button
              type="button"
              disabled={depth === names.length}
              onClick={() => onPath(names.slice(0, depth).join("/"))}
              className="min-h-8 rounded-lg px-2 wrap-anywhere enabled:text-accent enabled:hover:bg-wash disabled:font-medium disabled:text-ink pointer-coarse:min-h-11"
            >
              <FileName path={name} />
            </button>
          </Fragment>
        ))}
      </nav>
      {error && <Callout tone="danger">{error}</Callout>}
      {view?.kind === "folder" && view.entries.length > 0 && (
        <ul className="divide-y divide-line overflow-hidden rounded-lg border border-line text-sm">
          {view.entries.map(({ name, kind }) => {
            const Icon = ICONS[kind];
            return (
              <li key={name}>
                <button
                  type="button"
                  disabled={kind === "other"}
                  onClick={() => onPath([...names, name].join("/"))}
                  className="flex min-h-9 w-full items-center gap-2.5 px-3 text-left -outline-offset-2 enabled:hover:bg-wash disabled:text-muted pointer-coarse:min-h-11"
                >
                  <Icon className={`size-4 shrink-0 ${kind === "folder" ? "text-accent" : "text-muted"}`} />
                  <span className="min-w-0 flex-1 wrap-anywhere">
                    <FileName path={name} />
                  </span>
                  {kind === "other" && <span className="text-xs">Not a file in this folder</span>}
                </button>
              </li>
            );
          })}
        </ul>
      )}
      {view?.kind === "folder" && !view.entries.length && remark("An empty folder.")}
      {view?.kind === "binary" && remark(`A binary file of ${view.size.toLocaleString()} bytes.`)}
      {view?.kind === "text" && !view.size && remark("An empty file.")}
      {lines.length > 0 && (
        <section aria-label={path} className="overflow-hidden rounded-lg border border-line py-1">
          <CodeLines path={path} lines={lines} comments={comments} />
        </section>
      )}
      {view && view.kind !== "binary" && view.clipped && remark("The rest is too long to show.")}
    </>
  );
}
