import { useRef } from "react";
import { closePanel } from "../side-panel/open-panel.ts";
import { openReview, type ReviewView } from "./open-review.ts";

/** Returns the handlers of a commit dialog that opened together with its view. */
export function useOpenedCommit(view: ReviewView) {
  const hasCommitted = useRef(false);
  return {
    onDone() {
      hasCommitted.current = true;
    },
    onClose() {
      // Someone who came to commit goes back to the chat, whose header has the step after that.
      if (hasCommitted.current) closePanel();
      else openReview({ view });
    },
  };
}
