/** Returns the command of a message that starts with `!`. Markdown's `![picture]` is none, nor is a `!` after a space. */
export function ownCommandIn({ text, attachments }: { text: string; attachments: unknown[] }): string | undefined {
  return /^!(?!\[\S)/.test(text) && !attachments.length ? text.slice(1).trim() : undefined;
}
