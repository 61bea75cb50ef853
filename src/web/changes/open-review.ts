import { createStore } from "../../client/store.ts";
import type { GitView } from "../../protocol/review.ts";
import type { FileReference } from "../text/file-reference.ts";

export type ReviewView = GitView | "turns";

/** The review panel opens on this. Without a `view`, it shows the `turn`, a worktree's branch, or else all turns. */
export type ReviewTarget = {
  view?: ReviewView;
  turn?: string;
  file?: FileReference;
  /** The commit dialog opens too, with all that is uncommitted. */
  commit?: boolean;
};

/** This is `undefined` while the panel is closed. */
export const reviewTarget = createStore<ReviewTarget | undefined>(undefined);

/** Opens the review panel of the chat that is on screen. */
export function openReview(target: ReviewTarget = {}): void {
  reviewTarget.set(target.commit ? { ...target, view: "uncommitted" } : { ...target });
}

export function closeReview(): void {
  reviewTarget.set(undefined);
}
