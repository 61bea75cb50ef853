import type { GitView } from "../../protocol/review.ts";
import { openPanel } from "../side-panel/open-panel.ts";

export type ReviewView = GitView | "turns";

/** The Changes tab opens on this. Without a `view`, it shows the `turn`, a worktree's branch, or else all turns. */
export type ReviewTarget = {
  view?: ReviewView;
  turn?: string;
  /** The commit dialog opens too, with what the view shows that is uncommitted. */
  commit?: boolean;
};

export function openReview(target: ReviewTarget = {}): void {
  openPanel("changes", target);
}
