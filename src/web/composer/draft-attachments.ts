import pLimit from "p-limit";
import type { Client } from "../../client/client.ts";
import { newCommandKey } from "../../client/outbox.ts";
import { createStore, type WritableStore } from "../../client/store.ts";
import { type Attachment, attachmentProblem } from "../../protocol/attachment.ts";
import { messageOf } from "../../protocol/refusal.ts";

/** Until the host has all of it, `progress` is a fraction. */
export type DraftAttachment = Attachment & { progress?: number; error?: string };

const drafts = new Map<string, WritableStore<DraftAttachment[]>>();
const uploads = new Map<string, AbortController>();
/** Files go up one at a time, or twenty pieces would stand in an answer's way. */
const oneAtATime = pLimit(1);

export const isUploaded = ({ progress }: DraftAttachment) => progress === undefined;

/** The store lives outside React, so that an upload goes on in another chat. Finished ones outlive a reload. */
export function draftAttachments(draft: string): WritableStore<DraftAttachment[]> {
  const known = drafts.get(draft);
  if (known) return known;
  const slot = `reins.attachments.${draft}`;
  const store = createStore<DraftAttachment[]>(readSaved(slot));
  window.addEventListener("storage", ({ key }) => {
    if (key === slot) store.set([...readSaved(slot), ...store.get().filter((other) => !isUploaded(other))]);
  });
  store.subscribe(() => {
    const uploaded = store.get().filter(isUploaded);
    try {
      if (uploaded.length) localStorage.setItem(slot, JSON.stringify(uploaded));
      else localStorage.removeItem(slot);
    } catch {
      // Storage is full. They are still on screen.
    }
  });
  drafts.set(draft, store);
  return store;
}

function readSaved(slot: string): Attachment[] {
  try {
    return [...JSON.parse(localStorage.getItem(slot) ?? "[]")];
  } catch {
    return [];
  }
}

/** For a message that comes back to the composer. */
export function restoreAttachments(draft: string, attachments: Attachment[] = []): void {
  const store = draftAttachments(draft);
  store.set([...attachments, ...store.get().filter(({ id }) => !attachments.some((other) => other.id === id))]);
}

/** Takes all of the files, or throws and takes none. */
export function attach(client: Client, draft: string, files: File[]): void {
  const store = draftAttachments(draft);
  const problem = attachmentProblem(files, store.get().length);
  if (problem) throw new Error(problem);
  for (const file of files) {
    const entry = { id: newCommandKey(), name: file.name, size: file.size, progress: 0 };
    const { id } = entry;
    const show = (next: DraftAttachment) => store.set(store.get().map((other) => (other.id === id ? next : other)));
    const stop = new AbortController();
    uploads.set(id, stop);
    store.set([...store.get(), entry]);
    oneAtATime(async () => {
      const { uploadFile } = await import("./upload-file.ts");
      show(await uploadFile(client, id, file, stop.signal, (progress) => show({ ...entry, progress })));
    })
      .catch((error) => show({ ...entry, error: messageOf(error) }))
      .finally(() => uploads.delete(id));
  }
}

export function detach(client: Client, draft: string, id: string): void {
  const store = draftAttachments(draft);
  uploads.get(id)?.abort();
  store.set(store.get().filter((other) => other.id !== id));
  // Failing that, the host sweeps it away later.
  oneAtATime(() => client.call("attachment/discard", { id })).catch(() => {});
}
