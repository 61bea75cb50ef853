import type { UndoSelection } from "../../protocol/changes.ts";
import { reverse } from "../reverse.ts";

export function run(
  chat: string,
  turn: string | undefined,
  { yes, pick, pickAll, skip }: UndoSelection & { yes?: boolean },
) {
  return reverse({ chat, turn, pick, pickAll, skip }, yes);
}
