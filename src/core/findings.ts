import type { Finding, Opinion } from "../protocol/opinion.ts";

/** Splits a reviewer's reply into findings and the rest. Whatever is not understood stays in one of the two. */
export function parseOpinion(reply: string): Opinion {
  const whole = findingsIn(reply);
  if (whole) return { parsed: true, remarks: "", findings: whole };
  const lists: Finding[][] = [];
  const remarks = reply.replace(/^ *(`{3,})\w* *\r?\n(.*?)^ *\1 *$/gms, (block, _fence, body) => {
    const list = findingsIn(body);
    if (list) lists.push(list);
    return list ? "" : block;
  });
  return { parsed: lists.length > 0, remarks: remarks.trim(), findings: lists.flat() };
}

function findingsIn(json: string): Finding[] | undefined {
  try {
    const value = JSON.parse(json);
    const list = Object.keys(value).join() === "findings" ? value.findings : value;
    // A list of something else is code that the reviewer quotes.
    const isFindings = Array.isArray(list) && (!list.length || list.some((each) => typeof each?.comment === "string"));
    return isFindings ? list.map(toFinding) : undefined;
  } catch {
    return undefined;
  }
}

function toFinding(entry: unknown): Finding {
  const { path, line, code, comment, ...rest } = Object(entry);
  if (typeof comment !== "string" || !comment.trim()) return { text: JSON.stringify(entry) };
  const number = Number.parseInt(line, 10);
  const extras = Object.entries(rest).map(
    ([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return {
    ...(typeof path === "string" && { path }),
    ...(number > 0 && { line: number }),
    // The diff that the reviewer read had its at signs escaped.
    ...(typeof code === "string" && { code: code.replaceAll("\\@", "@") }),
    text: [comment.trim(), ...extras].join("\n"),
  };
}
