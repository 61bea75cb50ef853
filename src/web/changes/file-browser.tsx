import { File, FileX, Folder } from "lucide-react";
import { Fragment, useEffect, useMemo } from "react";
import type { Chat } from "../../protocol/chat.ts";
import { pictureType } from "../../protocol/picture.ts";
import { useQuery } from "../connection/use-query.ts";
import { fullPath } from "../editor/editor-links.ts";
import { FileActions } from "../editor/file-actions.tsx";
import { Picture } from "../pictures/picture.tsx";
import type { Comments } from "../review/use-comments.ts";
import type { FileReference } from "../text/file-reference.ts";
import { folderName } from "../text/paths.ts";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { CodeLines } from "./code-lines.tsx";
import { FileName } from "./file-card.tsx";
import { fileLines } from "./lines.ts";

const ICONS = { folder: Folder, file: File, other: FileX };

type Props = {
  chat: Chat;
  place: FileReference;
  onPlace(place: FileReference): void;
  onEdit?(): void;
  hasDraft: boolean;
  comments: Comments;
};

export function FileBrowser({ chat, place, onPlace, onEdit, hasDraft, comments }: Props) {
  const { path, line, lastLine = line } = place;
  const onPath = (path: string) => onPlace({ path });
  const { value: view, error } = useQuery("file/view", { chat: chat.id, path });
  const names = path ? path.split("/") : [];
  const lines = useMemo(() => (view?.kind === "text" ? fileLines(view.text) : []), [view]);
  const isPicture = view && view.kind !== "folder" && !!pictureType(path);
  const remark = (text: string) => <p className="py-6 text-center text-sm text-muted">{text}</p>;
  return (
    <>
      <nav aria-label="Path" className="sticky top-0 z-10 flex flex-wrap items-center bg-canvas text-sm text-muted">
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
        {view && (
          <FileActions
            file={fullPath(chat.cwd, path)}
            line={line}
            onEdit={view.kind === "text" && !view.clipped && !hasDraft ? onEdit : undefined}
          />
        )}
      </nav>
      {hasDraft && onEdit && (
        <Callout tone="info" actions={<Button onClick={onEdit}>Go on editing</Button>}>
          You have an edit of this file that is not saved.
        </Callout>
      )}
      {error && <Namesakes cwd={chat.cwd} path={path} error={error} onPath={(path) => onPlace({ ...place, path })} />}
      {view?.kind === "text" && line && line > lines.length && (
        <Callout tone="info">
          {view.clipped ? `Line ${line} is past the part that can be shown.` : `This file has no line ${line}.`}
        </Callout>
      )}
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
      {isPicture && <Picture key={view.size} source={{ file: { chat: chat.id, path } }} className="h-[50dvh]" />}
      {view?.kind === "binary" && !isPicture && remark(`A binary file of ${view.size.toLocaleString()} bytes.`)}
      {view?.kind === "text" && !view.size && remark("An empty file.")}
      {lines.length > 0 && (
        <section aria-label={path} className="overflow-hidden rounded-lg border border-line py-1">
          <CodeLines
            path={path}
            lines={lines}
            comments={comments}
            marked={line && lastLine ? [line, Math.max(line, lastLine)] : undefined}
          />
        </section>
      )}
      {view && view.kind !== "binary" && view.clipped && remark("The rest is too long to show.")}
    </>
  );
}

type NamesakesProps = { cwd: string; path: string; error: string; onPath(path: string): void };

/** Agents often name a file without its folders. This opens the only file that ends in `path`, or offers several. */
function Namesakes({ cwd, path, error, onPath }: NamesakesProps) {
  const search = useQuery("folder/files", { path: cwd, query: path });
  const files = search.value ?? [];
  const found = files.includes(path) ? [] : files.filter((file) => file.endsWith(`/${path}`));
  const only = found.length === 1 ? found[0] : undefined;
  useEffect(() => {
    if (only) onPath(only);
  }, [only]);
  if (only || !(search.value || search.error)) return null;
  if (!found.length) return <Callout tone="danger">{error}</Callout>;
  return (
    <div className="flex flex-col items-start gap-2 px-2">
      <p className="text-sm text-muted">Several files have this name.</p>
      {found.map((file) => (
        <Button key={file} className="max-w-full" onClick={() => onPath(file)}>
          <span className="truncate">
            <FileName path={file} />
          </span>
        </Button>
      ))}
    </div>
  );
}
