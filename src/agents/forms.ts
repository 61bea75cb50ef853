import type { Answer, Question, Request } from "../protocol/request.ts";
import { type Fields, fieldsOf, listOf, oneLine, textOf } from "./fields.ts";

type Value = string | number | boolean | string[];

/** MCP and ACP give an elicitation the same shape. */
export type Form = { serverName: string; message: string; url?: string; requestedSchema?: Fields };

type FormResult = { action: "accept" | "decline"; content?: Record<string, Value> };

const SKIP = "Leave empty";

/** An MCP server's form is a question for each field. With no fields, it asks only for consent. */
export function elicitationRequest(id: string, asked: Form): Request {
  const { serverName, message, url, requestedSchema } = asked;
  const title = oneLine(`${serverName} asks: ${message}`);
  const required = Array.isArray(requestedSchema?.required) ? requestedSchema.required : [];
  const questions = formOf(asked).map(([name, field]) => ({
    question: `${textOf(field.description) || textOf(field.title) || name}${isNumeric(field) ? " (a number)" : ""}`,
    header: textOf(field.title) || name,
    multiSelect: field.type === "array",
    options: [...choicesOf(field).keys(), ...(required.includes(name) ? [] : [SKIP])].map((label) => ({ label })),
    ...defaultsOf(field),
  }));
  if (questions.length)
    return { id, kind: "question", title, questions, form: true, ...(!title.endsWith(message) && { note: message }) };
  const consent = { id, kind: "permission", title, tool: serverName, reason: message } as const;
  if (!url) return consent;
  const address = URL.canParse(url) ? new URL(url) : undefined;
  // The parsed form spells out a look-alike host name, and is what a browser would open.
  if (address && /^https?:$/.test(address.protocol)) return { ...consent, url: address.href };
  return { ...consent, reason: `${message}\nIts address is not a web page: ${url}` };
}

export function elicitationResult(asked: Form, answer: Answer): FormResult {
  if (answer.type === "deny") return { action: "decline" };
  if (answer.type === "allow") return asked.url ? { action: "accept" } : { action: "accept", content: {} };
  const content = formOf(asked).flatMap(([name, field], index): [string, Value][] => {
    const choices = choicesOf(field);
    const picks = (answer.choices[index] ?? [])
      // The command line gives several choices as one text, with commas between.
      .flatMap((pick) => (field.type === "array" && !choices.has(pick) ? pick.trim().split(/\s*,\s*/) : pick))
      .filter((pick) => pick !== SKIP)
      .map((pick) => choices.get(pick) ?? pick);
    const [first] = picks;
    if (first === undefined) return [];
    if (field.type === "array") return [[name, picks.map(String)]];
    // Text that is not a number is sent as typed, so that the server can refuse it in its own words.
    return [[name, isNumeric(field) && Number.isFinite(Number(first)) ? Number(first) : first]];
  });
  return { action: "accept", content: Object.fromEntries(content) };
}

function formOf({ requestedSchema }: Form): [string, Fields][] {
  return Object.entries(fieldsOf(requestedSchema?.properties)).map(([name, field]) => [name, fieldsOf(field)]);
}

function defaultsOf(field: Fields): Pick<Question, "defaults"> {
  const choices = [...choicesOf(field)];
  const defaults = [field.default]
    .flat()
    .filter((value) => ["string", "number", "boolean"].includes(typeof value) && String(value).trim())
    .map((value) => choices.find(([, choice]) => String(choice) === String(value))?.[0] ?? String(value));
  return defaults.length ? { defaults: field.type === "array" ? defaults : defaults.slice(0, 1) } : {};
}

function isNumeric({ type }: Fields): boolean {
  return type === "number" || type === "integer";
}

/** Returns each label with the value that it stands for. */
function choicesOf(field: Fields): Map<string, string | boolean> {
  if (field.type === "boolean") return new Map(Object.entries({ Yes: true, No: false }));
  const { enum: values, oneOf, anyOf } = field.type === "array" ? fieldsOf(field.items) : field;
  if (Array.isArray(values)) return new Map(values.map((value) => [String(value), String(value)]));
  return new Map(listOf(oneOf ?? anyOf).map((choice) => [String(choice.title ?? choice.const), String(choice.const)]));
}
