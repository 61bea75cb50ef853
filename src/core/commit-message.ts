import { countFiles } from "../protocol/changes.ts";

const SUBJECT_CHARS = 72;
const LISTED = 20;

/**
 * Drafts a message from what was asked for since the last commit, oldest first, or else from the files.
 * It lists no files, since the commit may take only some of them.
 */
export function draftCommitMessage(requests: string[], files: string[]): string {
  const [first, ...later] = [...new Set(requests.map(asSentence).filter(Boolean))];
  const fallback = `Update ${files.length === 1 ? files[0] : countFiles(files.length)}`;
  return withBody(first ?? fallback, later);
}

/** A single commit keeps its message. Several are listed under the chat's title. */
export function squashMessage(title: string, messages: string[]): string {
  const subjects = messages.map((message) => message.split("\n")[0] ?? "");
  return (messages.length === 1 && messages[0]) || withBody(asSentence(title) || subjects[0] || "Merge", subjects);
}

function asSentence(request: string): string {
  const line = (request.trim().split("\n")[0] ?? "").replace(/^(please|(can|could|would) you( please)?)[, ]+/i, "");
  const sentence = line.replace(/[.?!](\s+\p{Lu}.*)?$/u, "").replace(/\p{Cc}/gu, " ");
  // A name such as `parseDate` or `a.txt` keeps its spelling.
  return sentence.replace(/^\p{Ll}(?=\p{Ll}*(\s|$))/u, (letter) => letter.toUpperCase());
}

function withBody(subject: string, points: string[]): string {
  const letters = [...subject];
  const cut = `${letters
    .slice(0, SUBJECT_CHARS - 1)
    .join("")
    .replace(/\s+\S*$/, "")}…`;
  const list = [...points.slice(0, LISTED), ...(points.length > LISTED ? [`and ${points.length - LISTED} more`] : [])];
  return [letters.length > SUBJECT_CHARS ? cut : subject, "", ...list.map((point) => `- ${point}`)].join("\n").trim();
}
