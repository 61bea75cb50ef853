import { reverse } from "../reverse.ts";

export function run(chat: string, turn: string | undefined, { yes, skip }: { yes?: boolean; skip?: string[] }) {
  return reverse({ chat, turn, redo: true, skip }, yes);
}
