import { type ReactNode, useEffect, useState } from "react";
import { countFiles, DOUBTS } from "../../protocol/changes.ts";
import type { Chat } from "../../protocol/chat.ts";
import {
  type CommitFile,
  type CommitPreview,
  type CommitResult,
  commitSummary,
  isUncommitted,
  needsPicking,
  rewrittenNote,
} from "../../protocol/commit.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { TrustNote } from "../branch/trust-note.tsx";
import { useClient } from "../connection/context.ts";
import { useMay } from "../connection/role.ts";
import { Callout } from "../ui/callout.tsx";
import { ConfirmDialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/text-field.tsx";
import { useDraft } from "../ui/use-draft.ts";
import { Counts, FileName } from "./file-card.tsx";

type Listing = Omit<CommitPreview, "digest">;

type Props<Preview> = {
  chat: Chat;
  preview: Preview;
  /** This replaces the button's usual words. */
  confirm?: string;
  /** A message that is drafted from all the uncommitted work would not fit a part of it. */
  isPartial?: boolean;
  reload(): Promise<Preview>;
  send(preview: Preview, files: CommitFile[], message: string): Promise<CommitResult>;
  onDone(text: string): void;
  onClose(): void;
  children?: ReactNode;
};

/** Opens once the message is drafted, and keeps that draft. A later one would land under the person's fingers. */
export function CommitDialog<Preview extends Listing>(props: Props<Preview>) {
  const { chat, isPartial } = props;
  const client = useClient();
  const [drafted, setDrafted] = useState(isPartial ? "" : undefined);
  useEffect(() => {
    if (drafted !== undefined) return;
    client.call("branch/draftMessage", { chat: chat.id }).then(
      ({ message }) => setDrafted(message),
      () => setDrafted(""),
    );
  }, []);
  return drafted === undefined ? null : <CommitForm {...props} drafted={drafted} />;
}

function CommitForm<Preview extends Listing>({ drafted, ...props }: Props<Preview> & { drafted: string }) {
  const { chat, reload, send, onDone, onClose } = props;
  const client = useClient();
  const mayTrust = useMay("person");
  const [typed, setTyped] = useDraft(`commit.${chat.id}`);
  const [isEdited, setIsEdited] = useState(false);
  const message = typed || (isEdited ? "" : drafted);
  // The list does not change under the person's hands. Only a refusal brings a newer one.
  const [preview, setPreview] = useState(props.preview);
  const [ticks, setTicks] = useState(new Map<string, boolean>());
  const [needsTrust, setNeedsTrust] = useState(false);
  const files = preview.files.filter(isUncommitted);
  const isChosen = (file: CommitFile) => file.state === "ready" && (ticks.get(file.path) ?? !needsPicking(file));
  const chosen = files.filter(isChosen);

  async function commit() {
    if (needsTrust) await client.call("folder/trust", { path: chat.cwd });
    setNeedsTrust(false);
    try {
      const made = await send(preview, chosen, message);
      setTyped("");
      onDone([`${commitSummary(made)}.`, rewrittenNote(made)].filter(Boolean).join(" "));
    } catch (error) {
      const reason = error instanceof Refusal ? error.reason : undefined;
      setNeedsTrust(mayTrust && reason === "untrusted");
      if (reason === "conflict") setPreview(await reload());
      throw error;
    }
  }

  return (
    <ConfirmDialog
      label={preview.branch ? `Commit to ${preview.branch}` : "Commit"}
      confirm={needsTrust ? "Trust and commit" : (props.confirm ?? `Commit ${countFiles(chosen.length)}`)}
      blocked={!message.trim() || !chosen.length}
      onConfirm={commit}
      onClose={onClose}
    >
      <TextArea
        label="Commit message"
        placeholder="Commit message"
        value={message}
        onValue={(text) => {
          setIsEdited(true);
          setTyped(text);
        }}
        className="field min-h-16"
      />
      <ul className="max-h-[30dvh] divide-y divide-line overflow-y-auto rounded-lg border border-line">
        {files.map((file) => {
          const warning = file.reason ?? (needsPicking(file) && file.doubt && DOUBTS[file.doubt]);
          return (
            <li key={file.path}>
              <label className="flex items-center gap-2.5 px-3 py-2 pointer-coarse:min-h-11">
                <input
                  type="checkbox"
                  className="size-4 shrink-0 accent-accent-fill"
                  disabled={file.state === "blocked"}
                  checked={isChosen(file)}
                  onChange={(event) => setTicks(new Map(ticks).set(file.path, event.target.checked))}
                />
                <span className="code min-w-0 flex-1 wrap-anywhere">
                  <FileName {...file} />
                  {warning && <span className="block font-sans text-warn">{warning}</span>}
                </span>
                <Counts {...file} />
              </label>
            </li>
          );
        })}
      </ul>
      {preview.more > 0 && (
        <Callout tone="warn">Not listed, and not committed: {countFiles(preview.more)} more.</Callout>
      )}
      {props.children}
      {needsTrust && <TrustNote />}
    </ConfirmDialog>
  );
}
