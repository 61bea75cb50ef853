import type { Level } from "../../protocol/mode.ts";
import type { Answer, PlanRequest } from "../../protocol/request.ts";
import { useChoices, useDraft, useEdit } from "../ui/use-draft.ts";
import { useComments } from "./use-comments.ts";

/** All that a person has written or chosen about a plan and not yet sent. The card and the review share it. */
export function usePlanDraft(name: string, { plan }: PlanRequest, onAnswer: (answer: Answer) => Promise<boolean>) {
  const comments = useComments(name);
  const [feedback, setFeedback] = useDraft(name);
  const { text, setText, discard } = useEdit(name, plan);
  const choices = useChoices<{ level: Level }>(name);
  return {
    comments,
    feedback,
    setFeedback,
    text,
    setText,
    isEdited: text !== plan && text.trim() !== plan.replaceAll("\r\n", "\n").trim(),
    /** The level that was picked to continue in. */
    level: choices.chosen.level,
    setLevel: (level: Level | undefined) => choices.choose({ level }),
    async answer(answer: Answer): Promise<boolean> {
      if (!(await onAnswer(answer))) return false;
      comments.clear();
      setFeedback("");
      discard();
      choices.clear();
      return true;
    },
  };
}

export type PlanDraft = ReturnType<typeof usePlanDraft>;
