import type { Role } from "./access.ts";
import type { Level, TimeLimit } from "./mode.ts";

/** An actor gives a command: a person at a paired device or in a shell, an agent in its own shell, or Reins. */
export type Actor = { kind: "device" | "shell" | "agent" | "reins"; name: string; deviceId?: string; role?: Role };

/** A prompt by this actor is drawn as Reins's, and never claims to come from a person. */
export const REINS: Actor = { kind: "reins", name: "Reins" };

/** A diff changes one file. `patch` holds unified-diff hunks, each starting with its `@@` line, with no file header. */
export type Diff = { path: string; patch: string; created?: boolean };

export type Question = {
  question: string;
  header?: string;
  multiSelect: boolean;
  /** A `preview` is a mock-up or a snippet, to be shown in a fixed-width font. */
  options: { label: string; description?: string; preview?: string }[];
  /** A form proposes this answer: labels of options, or else text. */
  defaults?: string[];
};

type RequestBase = {
  /** This is the agent's tool-use id. */
  id: string;
  title: string;
  /** Names the subagent that asks, if it is not the main agent. */
  subagent?: string;
  /** Reins may add a note, such as why this is asked a second time. */
  note?: string;
};

export type PermissionRequest = RequestBase & {
  kind: "permission";
  tool: string;
  command?: string;
  path?: string;
  diffs?: Diff[];
  /** This is the call's input as indented JSON, present where no command or diff shows all of it. */
  input?: string;
  /** The agent gives this reason for asking. */
  reason?: string;
  /** The person is asked to visit this address, usually to sign in. It is always http or https. */
  url?: string;
  /** "Allow for this chat" would add exactly these rules. They are absent when that is not offered. */
  rules?: string[];
  /** The agent advises against it, so Allow must not be the default button. */
  risky?: boolean;
};

export type PlanRequest = RequestBase & {
  kind: "plan";
  plan: string;
  /** The agent takes an edited text with the approval. */
  editable?: boolean;
  /** Names the request of the previous plan, which was not approved. */
  revises?: string;
};

export type QuestionRequest = RequestBase & {
  kind: "question";
  questions: Question[];
  /** The questions are the fields of a form, and only the title says who asks and why. */
  form?: boolean;
};

/** A request is something that an agent needs a person to answer. */
export type Request = PermissionRequest | PlanRequest | QuestionRequest;

export type Answer =
  /** Allows a call, or approves a plan into `mode` (by default, the level that Plan remembers). `plan` is its text, if that was edited. */
  | { type: "allow"; remember?: boolean | "project"; mode?: Level; plan?: string }
  /** With a message the agent goes on with it. Without one the turn stops. */
  | { type: "deny"; message?: string }
  /** `choices` has one list for each question, in order: the labels picked, or what was typed. */
  | { type: "choose"; choices: string[][] };

/** `timeLimits` go with the level that a plan was approved into. */
export type Answered = { type: "answered"; answer: Answer; by: Actor; at: number; timeLimits?: TimeLimit[] };

export type Outcome = Answered | { type: "withdrawn"; reason: string; at: number };
