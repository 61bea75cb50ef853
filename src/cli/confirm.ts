import { createInterface } from "node:readline/promises";
import { isJsonOutput, printLines, warn } from "./output.ts";

export function canAsk(): boolean {
  return Boolean(process.stdin.isTTY && process.stdout.isTTY) && !isJsonOutput();
}

/** Asks whether to do what a preview has shown. If the answer is no, or nobody can be asked, it says that nothing changed. */
export async function confirmPreview(question: string): Promise<boolean> {
  if (!canAsk()) warn("This is a preview, and nothing was changed. Add --yes to go ahead.");
  else if (await confirm(question)) return true;
  else printLines(["Nothing was changed."]);
  return false;
}

/** Anything but a yes is a no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const reply = await terminal.question(`${question} [y/N] `).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(reply.trim());
}
