import { createContext, use } from "react";
import type { ChangedTurn } from "../../protocol/changes.ts";

export const Changes = createContext<ChangedTurn[]>([]);

export function useChangedTurns(): ChangedTurn[] {
  return use(Changes);
}
