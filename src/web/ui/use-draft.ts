import { useMemo, useState, useSyncExternalStore } from "react";

// A draft is anything typed or chosen and not yet sent. Storage holds the only copy, so all fields and tabs agree.
// The name of a draft that belongs to a chat ends with the chat's id.

const listeners = new Set<() => void>();
/** Drafts that storage had no room for. They last as long as the page. */
const unsaved = new Map<string, string>();
const slot = (name: string) => `reins.draft.${name}`;

export const chatDraft = (chatId: string) => `chat.${chatId}`;

export function readDraft(name: string): string {
  return unsaved.get(name) ?? localStorage.getItem(slot(name)) ?? "";
}

/** An empty text removes the draft. */
export function writeDraft(name: string, text: string): void {
  try {
    if (text) localStorage.setItem(slot(name), text);
    else localStorage.removeItem(slot(name));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, text);
  }
  for (const listener of listeners) listener();
}

/** Puts text ahead of whatever is typed there already, whether or not the field is on screen. */
export function addToDraft(name: string, text: string): void {
  writeDraft(name, [text, readDraft(name)].filter(Boolean).join("\n\n"));
}

/** Typed text. `initial` stands in until there is some. The caller is keyed by `name`. */
export function useDraft(name: string, initial = ""): [string, (text: string) => void] {
  const text = useSyncExternalStore(subscribe, () => readDraft(name));
  const [standIn, setStandIn] = useState(initial);
  if (text && standIn) setStandIn("");
  return [
    text || standIn,
    (next) => {
      setStandIn("");
      writeDraft(name, next);
    },
  ];
}

/** A changed version of `original`. It is stored after a mark, because an emptied text is an edit too. */
export function useEdit(name: string, original: string) {
  const [edit, setEdit] = useDraft(`edit.${name}`);
  return {
    text: edit ? edit.slice(1) : original,
    setText: (next: string) => setEdit(next === original ? "" : `=${next}`),
    discard: () => setEdit(""),
  };
}

/** What was picked rather than typed. A change applies to what is stored now, so it never undoes another tab's. */
export function useChoices<Choices extends object>(name: string) {
  const draft = `choices.${name}`;
  const [json] = useDraft(draft);
  return {
    chosen: useMemo(() => parseChoices<Choices>(json), [json]),
    read: () => parseChoices<Choices>(readDraft(draft)),
    choose: (change: Partial<Choices>) =>
      writeDraft(draft, JSON.stringify({ ...parseChoices(readDraft(draft)), ...change })),
    clear: () => writeDraft(draft, ""),
  };
}

function parseChoices<Choices>(json: string): Partial<Choices> {
  try {
    return { ...JSON.parse(json) };
  } catch {
    return {};
  }
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  addEventListener("storage", listener);
  return () => {
    listeners.delete(listener);
    removeEventListener("storage", listener);
  };
}
