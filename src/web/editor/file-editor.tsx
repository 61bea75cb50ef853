import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { Disconnected } from "../../client/client.ts";
import type { EditableFile } from "../../protocol/file-methods.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import { useClient, useConnection } from "../connection/context.ts";
import { PanelFooter } from "../side-panel/panel-frame.tsx";
import { Exact } from "../text/exact.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { CopyButton } from "../ui/copy-button.tsx";
import { useAction } from "../ui/use-action.ts";
import { CodeEditor } from "./code-editor.tsx";
import { Conflict } from "./conflict.tsx";
import { useFileDraft } from "./file-draft.ts";

type Props = { chat: string; path: string; line?: number; onDone(): void };

/** Edits one file. The caller is keyed by `path`. */
export default function FileEditor({ chat, path, line, onDone }: Props) {
  const client = useClient();
  const isOnline = useConnection().status === "online";
  const saving = useAction();
  const [onDisk, setOnDisk] = useState<EditableFile>();
  const [problem, setProblem] = useState<string>();
  const [hasSaved, setSaved] = useState(false);
  const { draft, keep, discard } = useFileDraft(chat, path);
  const base = draft?.base ?? onDisk;
  const text = draft?.text ?? onDisk?.text;
  const latest = useRef({ text, keep });
  latest.current = { text, keep };
  const changed = draft && onDisk && onDisk.version !== draft.base.version ? onDisk : undefined;

  async function load() {
    setOnDisk(await client.call("file/open", { chat, path }));
    setProblem(undefined);
  }
  useEffect(() => {
    if (isOnline) load().catch((error) => error instanceof Disconnected || setProblem(messageOf(error)));
  }, [isOnline]);

  async function write(text: string, version: string) {
    try {
      const saved = await client.call("file/save", { chat, path, text, version });
      setOnDisk(saved);
      setSaved(true);
      setProblem(undefined);
      // The person may have typed on meanwhile.
      latest.current.keep(latest.current.text ?? text, saved);
    } catch (error) {
      if (!(error instanceof Refusal && error.reason === "conflict")) throw error;
      await load();
    }
  }
  const save = (over = base) => draft && over && !saving.busy && saving.run(() => write(draft.text, over.version));

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "s" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    void save();
  }

  const status = changed ? "Not saved" : draft ? "Not saved yet" : hasSaved && "Saved";
  return (
    <section aria-label="Editor" onKeyDown={onKeyDown} className="flex min-h-0 flex-1 flex-col">
      <header className="flex min-h-10 items-center gap-2 border-b border-line pr-2 pl-3 text-sm">
        <h3 className="min-w-0 flex-1 font-medium wrap-anywhere">
          <Exact text={path} />
        </h3>
        <span role="status" className="text-xs text-muted">
          {status}
        </span>
        {text !== undefined && <CopyButton text={text} label="Copy the text" />}
      </header>
      <div className="max-h-1/2 shrink-0 space-y-2 overflow-y-auto border-b border-line p-3 empty:hidden">
        {problem && <Callout tone="danger">{problem}</Callout>}
        <ActionError action={saving} />
        {draft && changed && (
          <Conflict
            path={path}
            draft={draft}
            theirs={changed.text}
            onCombine={(combined) => keep(combined, changed)}
            onOverwrite={() => save(changed)}
          />
        )}
      </div>
      {base && text !== undefined ? (
        <CodeEditor path={path} text={text} line={line} onText={(next) => keep(next, base)} />
      ) : (
        <div className="flex-1" />
      )}
      <PanelFooter>
        {draft ? (
          <Button key="discard" look="quiet" onClick={discard}>
            Discard my edit
          </Button>
        ) : (
          <Button onClick={onDone}>Done</Button>
        )}
        <Button look="primary" disabled={!draft || !!changed || saving.busy} onClick={() => save()}>
          Save
        </Button>
      </PanelFooter>
    </section>
  );
}
