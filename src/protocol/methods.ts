import type { z } from "zod";
import { ACCOUNT_METHODS } from "./account-methods.ts";
import { BRANCH_METHODS } from "./branch-methods.ts";
import { CHANGES_METHODS } from "./changes-methods.ts";
import type { ChatEvent, ListEvent } from "./chat.ts";
import { CHAT_METHODS, CREATE_CHAT } from "./chat-methods.ts";
import { COMMAND_METHODS } from "./command-methods.ts";
import { DEV_SERVER_METHODS } from "./dev-server-methods.ts";
import { DEVICE_METHODS } from "./device-methods.ts";
import { FILE_METHODS } from "./file-methods.ts";
import { HISTORY_METHODS } from "./history-methods.ts";
import { HOST_METHODS } from "./host-methods.ts";
import type { Method } from "./method.ts";
import { PREVIEW_METHODS } from "./preview-methods.ts";
import { PROMPT_METHODS } from "./prompt-methods.ts";
import { PULL_REQUEST_METHODS } from "./pull-request-methods.ts";
import { RACE_METHODS } from "./race-methods.ts";
import { REACH_METHODS } from "./reach-methods.ts";
import { REVIEW_METHODS } from "./review-methods.ts";
import { scheduleMethods } from "./schedule-methods.ts";
import { SHELL_METHODS } from "./shell-methods.ts";
import { TERMINAL_METHODS } from "./terminal-methods.ts";
import { TIMELINE_METHODS } from "./timeline-methods.ts";
import { UNATTENDED_METHODS } from "./unattended-methods.ts";
import { WORKSPACE_METHODS } from "./workspace-methods.ts";

/** Everything that a client can ask of the host, through either listener. `access.ts` says who may. */
export const METHODS = {
  ...ACCOUNT_METHODS,
  ...BRANCH_METHODS,
  ...CHANGES_METHODS,
  ...CHAT_METHODS,
  ...COMMAND_METHODS,
  ...DEVICE_METHODS,
  ...DEV_SERVER_METHODS,
  ...FILE_METHODS,
  ...HISTORY_METHODS,
  ...HOST_METHODS,
  ...PREVIEW_METHODS,
  ...PROMPT_METHODS,
  ...PULL_REQUEST_METHODS,
  ...RACE_METHODS,
  ...REACH_METHODS,
  ...REVIEW_METHODS,
  ...SHELL_METHODS,
  ...TERMINAL_METHODS,
  ...TIMELINE_METHODS,
  ...UNATTENDED_METHODS,
  ...WORKSPACE_METHODS,
  ...scheduleMethods(CREATE_CHAT.params),
};

export type MethodName = keyof typeof METHODS;
export type Params<Name extends MethodName> = z.input<(typeof METHODS)[Name]["params"]>;
export type ParsedParams<Name extends MethodName> = z.output<(typeof METHODS)[Name]["params"]>;
export type Result<Name extends MethodName> =
  (typeof METHODS)[Name] extends Method<z.ZodType, infer Value> ? Value : never;

/** What the host sends unasked. */
export type Notifications = {
  "chat/event": { chat: string; event: ChatEvent };
  "list/event": ListEvent;
  /** What these methods answer has changed, so a client that shows one of their answers asks again. */
  invalidate: { methods: MethodName[]; folder?: string };
  /** How far this connection's long command with that key has come. */
  progress: { key: string; done: number; total: number };
};
