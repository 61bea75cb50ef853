import type { Chat } from "../../protocol/chat.ts";
import { MODE_LABELS } from "../../protocol/mode.ts";
import type { PermissionRequest, Question, Request } from "../../protocol/request.ts";
import { type Lines, styled, type Text } from "../output.ts";
import { suggest } from "../target.ts";
import { diffLines, oneLine, quoted, shellWord, shortId, splitLines } from "./text.ts";

/** Formats an open request in full, with the commands that answer it. */
export function requestLines(chat: Chat, request: Request): Lines {
  const answer = `${suggest("answer")} ${shortId(chat.id)} ${shellWord(request.id)}`;
  const asker = request.subagent ? ` (asked by the subagent ${request.subagent})` : "";
  return [
    "",
    styled("yellow", oneLine(`? ${request.title}${asker}`)),
    request.note !== undefined && `  ${oneLine(request.note)}`,
    ...quoted(content(request)),
    ...answerChoices(chat, request).map(([flags, effect]) => [
      `  ${answer} ${flags}`,
      styled("dim", `  # ${oneLine(effect)}`),
    ]),
  ];
}

function content(request: Request): Text[] {
  if (request.kind === "plan") return splitLines(request.plan);
  return request.kind === "question" ? request.questions.flatMap(questionLines) : permissionLines(request);
}

function permissionLines({ command, path, diffs, input, reason, url, risky }: PermissionRequest): Text[] {
  return [
    ...(command?.split("\n") ?? []),
    ...(diffs?.flatMap(diffLines) ?? (path ? [oneLine(path)] : [])),
    ...(input ? splitLines(input) : []),
    ...(reason ? [styled("dim", oneLine(reason))] : []),
    ...(url ? [`Open ${oneLine(url)}`] : []),
    ...(risky ? [styled("red", "The agent advises against this.")] : []),
  ];
}

function questionLines({ question, multiSelect, options, defaults }: Question): Text[] {
  return [
    styled("bold", oneLine(multiSelect ? `${question} (one or more, with commas between)` : question)),
    ...options.flatMap(({ label, description, preview }): Text[] => [
      [`  ${oneLine(label)}`, styled("dim", description ? `  ${oneLine(description)}` : "")],
      ...(preview ? splitLines(preview).map((line) => `    ${line}`) : []),
    ]),
    ...(defaults ? [styled("dim", oneLine(`  Default: ${defaults.join(", ")}`))] : []),
  ];
}

function answerChoices(chat: Chat, request: Request): [flags: string, effect: string][] {
  if (request.kind === "question") {
    const { questions } = request;
    const own: [string, string] = [questions.map(() => "--choice TEXT").join(" "), "an option, or your own words"];
    if (!questions.some(({ defaults }) => defaults)) return [own];
    const filled = questions.map(
      ({ defaults }) => `--choice ${defaults ? shellWord(oneLine(defaults.join(", "))) : "TEXT"}`,
    );
    return [own, [filled.join(" "), "the defaults"]];
  }
  if (request.kind === "plan") {
    return [
      ["--allow", `go on in ${MODE_LABELS[chat.level]}; --mode picks another`],
      ["--deny --message TEXT", "keep planning"],
    ];
  }
  const always: [string, string] = ["--allow --always", "the same, for every chat of this project"];
  const remember: [string, string] = ["--allow --remember", `for this chat: ${request.rules?.join(", ")}`];
  return [
    ["--allow", "once"],
    ...(request.rules?.length ? [remember, always] : []),
    ["--deny", "stop the turn; with --message TEXT it goes on"],
  ];
}
