import { existsSync, readFileSync } from "node:fs";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { z } from "zod";
import { messageOf, Refusal } from "../../protocol/refusal.ts";

/** A missing file is empty. */
export function readText(file: string): string {
  if (!existsSync(file)) return "";
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(file));
  } catch (error) {
    throw new Refusal("unavailable", `${file} can't be read as UTF-8 text: ${messageOf(error)}`);
  }
}

type Options = {
  describeUnknown(path: string[]): string;
  /** A wrong value at this key is not refused. The result is then `undefined`. */
  ignoredKey?: string;
  /** A refusal then quotes nothing of the text, since it reaches devices and the log. */
  holdsSecrets?: boolean;
};

/** Parses JSON that a person wrote, with comments and trailing commas. A refusal names the file, the line and the cause. */
export function parseJsonFile<Value>(
  file: string,
  text: string,
  schema: z.ZodType<Value>,
  { describeUnknown, ignoredKey, holdsSecrets }: Options,
): Value | undefined {
  const refusal = (offset: number, cause: string) =>
    new Refusal("unavailable", `${file}, line ${text.slice(0, offset).split(/\r\n?|\n/).length}: ${cause}`);

  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw refusal(errors[0].offset, syntaxProblem(holdsSecrets ? undefined : text, errors[0]));
  const repeated = root && repeatedKey(root);
  if (repeated) throw refusal(repeated.offset, `"${repeated.value}" is given twice. Remove one of the two.`);

  const parsed = schema.safeParse(root ? getNodeValue(root) : {});
  const issue = parsed.error?.issues.find(({ path }) => path.join(".") !== ignoredKey);
  if (root && issue) {
    const unknown = issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [];
    const path = [...issue.path.map(String), ...unknown];
    const cause = unknown.length ? describeUnknown(path) : `${path.join(".") || "The file"}: ${issue.message}`;
    throw refusal(findNodeAtLocation(root, path)?.offset ?? 0, cause);
  }
  return parsed.data;
}

function syntaxProblem(text: string | undefined, { error, offset, length }: ParseError): string {
  const cause = printParseErrorCode(error).replace(/\B[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const place = text && ` at ${length ? JSON.stringify(text.slice(offset, offset + Math.min(length, 30))) : "the end"}`;
  return `${cause}${place ?? ""}. The file must be JSON, with names and text in straight double quotes.`;
}

function repeatedKey(node: Node): Node | undefined {
  const seen = new Set<string>();
  for (const property of node.type === "object" ? (node.children ?? []) : []) {
    const [key, value] = property.children ?? [];
    if (seen.has(key?.value)) return key;
    seen.add(key?.value);
    const inner = value && repeatedKey(value);
    if (inner) return inner;
  }
  return undefined;
}
