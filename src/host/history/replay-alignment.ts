import type { DatedItem } from "../../protocol/item.ts";

type Known = { prompts: { id: string; text: string }[]; has(id: string): boolean };

/**
 * Finds the timeline's prompts in a replay by their words, in order. Of the turns up to the last one found, only what
 * the timeline has is kept. The turns after it happened elsewhere.
 */
export function alignReplay(replay: DatedItem[], { prompts, has }: Known): DatedItem[] {
  const indexes = new Map<string, number[]>();
  for (const [index, { text }] of [...prompts.entries()].reverse()) {
    const same = indexes.get(text.trim()) ?? [];
    indexes.set(text.trim(), same);
    same.push(index);
  }
  const kept: DatedItem[] = [];
  let elsewhere: DatedItem[] = [];
  let found = -1;
  for (const item of replay) {
    const same = item.kind === "user" ? (indexes.get(item.text.trim()) ?? []) : [];
    while ((same.at(-1) ?? Infinity) <= found) same.pop();
    const index = same.pop();
    if (index !== undefined) {
      [found, elsewhere] = [index, []];
      kept.push({ ...item, id: prompts[index]?.id ?? item.id });
    } else if (elsewhere.length || (item.kind === "user" && !has(item.id))) elsewhere.push(item);
    else if (has(item.id)) kept.push(item);
  }
  // A prompt that the agent does not replay, such as a slash command, is not one that it went back on.
  const last = prompts.at(-1);
  if (last && elsewhere.length) kept.push({ ...last, kind: "user", at: 0 });
  return [...kept, ...elsewhere];
}
