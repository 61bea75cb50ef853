import { useMemo, useState } from "react";
import { readDraft, useDraft } from "../ui/use-draft.ts";
import { type Anchor, type Comment, parseComments, written } from "./comments.ts";

/** The comments of one review. Every key press is saved, so they outlive a reload. The caller is keyed by `name`. */
export function useComments(name: string) {
  const draftName = `comments.${name}`;
  const [draft, setDraft] = useDraft(draftName);
  const [editing, setEditing] = useState<string>();
  const all = useMemo(() => parseComments(draft), [draft]);
  const byKey = useMemo(() => new Map(all.map((comment) => [comment.key, comment])), [all]);

  /** Starts from what is stored now, which another tab may have added to. */
  function update(change: (comments: Comment[]) => Comment[]) {
    const next = change(parseComments(readDraft(draftName)));
    setDraft(next.length ? JSON.stringify(next) : "");
  }

  return {
    list: written(all),
    /** Includes a comment that is empty while its field is open. */
    all,
    /** The key of the comment whose field is open. */
    editing,
    edit(key: string | undefined) {
      update((comments) => comments.filter((comment) => comment.text || comment.key !== editing));
      setEditing(key);
    },
    textAt: (key: string) => byKey.get(key)?.text ?? "",
    write: (anchor: Anchor, text: string) =>
      update((comments) => [
        ...comments.filter(({ key }) => key !== anchor.key),
        { ...anchor, text, from: byKey.get(anchor.key)?.from },
      ]),
    fromAt: (key: string) => byKey.get(key)?.from,
    add: (added: Comment[]) =>
      update((comments) => [...comments.filter(({ key }) => !added.some((each) => each.key === key)), ...added]),
    drop: (which: (comment: Comment) => boolean) => update((comments) => comments.filter((each) => !which(each))),
    /** Removes the comments as they were at this render, and keeps any that were written since. */
    clear() {
      update((comments) => comments.filter(({ key, text }) => byKey.get(key)?.text !== text));
      setEditing(undefined);
    },
  };
}

export type Comments = ReturnType<typeof useComments>;
