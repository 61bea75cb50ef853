/** A reply asks the person something, says that the agent is stuck, or reports. */
export type Tone = "question" | "stuck" | "report";

const GIST_CHARS = 200;
/** Only the two ends of a long reply are read. */
const END_CHARS = 2_000;

const QUESTION = /[?？]["'”’)]*$/;
/** An offer to do more leaves nothing open. */
const OFFER = /^(would you like me to|(do you )?want me to|(is there )?anything else|(what|how) (else )?can I help)\b/i;
const STUCK =
  /\b(I(['’]m| am| was)? (giving up|give up|gave up|stuck|blocked|unable to|not able to)|I (still )?(can['’]t|cannot|couldn['’]t|could not|wasn['’]t able to) (get|fix|finish|make|complete|continue|proceed|reproduce|solve|resolve|go on))\b|^giving up\b/i;

/** Returns one line for a reply in Markdown: the question that it ends with, the sentence that gives up, or its start. */
export function gistOf(reply: string): string {
  const prose = reply.replace(/^[ \t]*(```|~~~)[\s\S]*?(^[ \t]*\1.*$|$(?![\s\S]))/gm, "");
  const start = sentencesOf(prose.slice(0, END_CHARS));
  const end = prose.length > END_CHARS ? sentencesOf(prose.slice(-END_CHARS)) : start;
  // A question is often followed by its options.
  const question = end
    .filter(({ isListed }) => !isListed)
    .slice(-2)
    .findLast(({ text }) => toneOf(text) === "question");
  const telling = question ?? [...start.slice(0, 3), ...end.slice(-3)].find(({ text }) => STUCK.test(text));
  const opening = start.filter(({ text }, index) => !index || (toneOf(text) === "report" && !QUESTION.test(text)));
  const joined = opening.reduce((line, { text }) => line + (/[.!?:。！？]$|^$/.test(line) ? " " : " · ") + text, "");
  const characters = [...(telling?.text ?? joined.trim())];
  if (characters.length <= GIST_CHARS) return characters.join("");
  return question
    ? `…${characters.slice(1 - GIST_CHARS).join("")}`
    : `${characters.slice(0, GIST_CHARS - 1).join("")}…`;
}

/** This goes by the words alone, so a screen shows them beside it. */
export function toneOf(gist: string): Tone {
  if (QUESTION.test(gist) && !OFFER.test(gist)) return "question";
  return STUCK.test(gist) ? "stuck" : "report";
}

function sentencesOf(markdown: string): { text: string; isListed: boolean }[] {
  const lines = markdown.split(/\r?\n/).map((line) => line.trim());
  const prose = lines.filter((line) => line && !/^(#{1,6} |\||[-*_=]{3,}$)/.test(line));
  return (prose.length ? prose : lines).flatMap((line) => {
    const body = line.replace(/^(>\s*|#+ |[-*+] (\[.\] )?|\d+[.)] )+/, "");
    const isListed = /^([-*+>]|\d+[.)]) /.test(line) && !QUESTION.test(line);
    const plain = body
      .replace(/!?\[([^[\]]*)\]\([^()]*\)/g, "$1")
      .replace(/`+([^`]*)`+|\*\*|~~/g, "$1")
      .replace(/[\s\p{Cc}\p{Bidi_Control}]+/gu, " ");
    return plain.split(/(?<=[.!?]) (?=\P{Ll})|(?<=[。！？])/u).flatMap((text) => (text ? { text, isListed } : []));
  });
}
