// These types are cut from what `codex app-server generate-ts --experimental` writes, down to the fields that Reins uses.
import type { Fields } from "../fields.ts";

export type SandboxPolicy =
  | { type: "dangerFullAccess" }
  | { type: "readOnly"; networkAccess: boolean }
  | {
      type: "workspaceWrite";
      writableRoots: string[];
      networkAccess: boolean;
      excludeTmpdirEnvVar: boolean;
      excludeSlashTmp: boolean;
    };

type Approvals = { approvalPolicy: string; approvalsReviewer: string };

/** `permissions` names a profile, which takes the place of a sandbox policy. */
export type Access = Approvals & ({ sandboxPolicy: SandboxPolicy } | { permissions: string });

export type CollaborationMode = {
  mode: "plan" | "default";
  settings: { model: string; reasoning_effort: string | null; developer_instructions: null };
};

export type ThreadSettings = Access & { collaborationMode: CollaborationMode; serviceTier: string | null };

export type UserInput =
  { type: "text"; text: string } | { type: "image"; url?: string } | { type: "localImage"; path: string };

type CallStatus = "inProgress" | "completed" | "failed" | "declined" | "interrupted";

export type FileChange = {
  path: string;
  kind: { type: "add" | "delete" | "update"; move_path?: string | null };
  diff: string;
};

export type ThreadItem = { id: string; startedAtMs?: number | null; completedAtMs?: number | null } & (
  | { type: "userMessage"; clientId: string | null; content: UserInput[] }
  | { type: "agentMessage" | "plan"; text: string }
  | { type: "reasoning"; summary: string[]; content: string[] }
  | {
      type: "commandExecution";
      command: string;
      cwd: string;
      processId: string | null;
      status: CallStatus;
      aggregatedOutput: string | null;
      exitCode: number | null;
    }
  | { type: "fileChange"; changes: FileChange[]; status: CallStatus }
  | {
      type: "mcpToolCall";
      server: string;
      tool: string;
      status: CallStatus;
      arguments: unknown;
      result: { content: unknown[] } | null;
      error: { message: string } | null;
    }
  | {
      type: "collabAgentToolCall";
      tool: string;
      status: CallStatus;
      receiverThreadIds: string[];
      prompt: string | null;
      agentsStates: Record<string, { message: string | null }>;
    }
  | { type: "subAgentActivity"; kind: string; agentThreadId: string; agentPath: string }
  | { type: "webSearch"; query: string }
  | { type: "imageView"; path: string }
  | { type: "imageGeneration"; result: string; revisedPrompt: string | null }
  | { type: "contextCompaction" }
);

/** `codexErrorInfo` is a name, or an object whose one key is the name. */
export type TurnError = { message: string; codexErrorInfo: string | Fields | null; additionalDetails: string | null };

/** Its times are in seconds. */
export type Turn = {
  id: string;
  items: ThreadItem[];
  status: "completed" | "interrupted" | "failed" | "inProgress";
  error: TurnError | null;
  startedAt: number | null;
  completedAt: number | null;
};

/** Its times are in seconds. */
export type Thread = {
  id: string;
  parentThreadId: string | null;
  agentNickname: string | null;
  preview: string;
  name: string | null;
  cwd: string;
  path: string | null;
  createdAt: number;
  updatedAt: number;
  status: { type: "notLoaded" | "idle" | "systemError" | "active" };
  turns: Turn[];
};

export type OpenedThread = Approvals & {
  thread: Thread;
  sandbox: SandboxPolicy;
  model: string;
  reasoningEffort: string | null;
  serviceTier: string | null;
  /** Only a resumed thread tells it. */
  collaborationMode?: CollaborationMode | null;
};

export type Model = {
  id: string;
  displayName: string;
  description: string;
  isDefault: boolean;
  supportedReasoningEfforts: { reasoningEffort: string }[];
  serviceTiers: { id: string; name: string; description: string }[];
};

export type RateLimitWindow = { usedPercent: number; windowDurationMins: number | null; resetsAt: number | null };
export type RateLimits = { limitId: string | null; primary: RateLimitWindow | null; secondary: RateLimitWindow | null };

export type McpServerStatus = {
  name: string;
  runtimeStatus: string | null;
  authStatus: string;
  tools: Record<string, { name: string; description?: string }>;
  toolsError: string | null;
};

export type Page<Entry> = { data: Entry[]; nextCursor: string | null };
type Paged = { cursor?: string | null; limit?: number; sortDirection?: "asc" | "desc" };
type InThread = { threadId: string };
type InTurn = InThread & { turnId: string };
type Message = InThread & { input: UserInput[]; clientUserMessageId: string };

export type ThreadOptions = Partial<Approvals> & {
  cwd?: string;
  runtimeWorkspaceRoots?: string[];
  sandbox?: string;
  permissions?: string;
  model?: string | null;
  developerInstructions?: string;
  config?: Fields;
};
type Reopening = InThread & ThreadOptions & { excludeTurns: true };

/** Each method has its parameters, then its result. */
export type Methods = {
  initialize: [{ clientInfo: Fields; capabilities: Fields }, { userAgent: string }];
  "account/read": [Fields, { account: { type: string } | null; requiresOpenaiAuth: boolean }];
  "account/rateLimits/read": [undefined, { rateLimits: RateLimits }];
  "config/read": [{ cwd?: string }, { config: Fields; origins: Record<string, { name: { type: string } }> }];
  "config/value/write": [{ keyPath: string; value: unknown; mergeStrategy: "replace" }, unknown];
  "config/mcpServer/reload": [undefined, unknown];
  "model/list": [Paged, Page<Model>];
  "skills/list": [
    { cwds: string[] },
    { data: { skills: { name: string; description: string; path: string; enabled: boolean }[] }[] },
  ];
  "mcpServerStatus/list": [InThread & { serverName: string }, Page<McpServerStatus>];
  "thread/start": [ThreadOptions, OpenedThread];
  "thread/resume": [Reopening, OpenedThread];
  "thread/fork": [Reopening & { beforeTurnId?: string; deferGoalContinuation: true }, OpenedThread];
  "thread/unsubscribe": [InThread, unknown];
  "thread/delete": [InThread, unknown];
  "thread/read": [InThread & { includeTurns?: boolean }, { thread: Thread }];
  "thread/list": [Paged & Fields, Page<Thread>];
  "thread/loaded/list": [Paged, Page<string>];
  "thread/turns/list": [InThread & Paged & { itemsView: "notLoaded" | "summary" | "full" }, Page<Turn>];
  "thread/settings/update": [InThread & Partial<ThreadSettings>, unknown];
  "thread/name/set": [InThread & { name: string }, unknown];
  "thread/compact/start": [InThread, unknown];
  "thread/goal/set": [InThread & { objective?: string; status: string; origin?: string }, unknown];
  "thread/goal/get": [InThread, { goal: { objective: string; status: string } | null }];
  "thread/goal/clear": [InThread, unknown];
  "thread/backgroundTerminals/list": [InThread & Paged, Page<{ itemId: string; processId: string }>];
  "thread/backgroundTerminals/terminate": [InThread & { processId: string }, unknown];
  "turn/start": [Message & Partial<ThreadSettings>, { turn: Turn }];
  "turn/steer": [Message & { expectedTurnId: string }, unknown];
  "turn/interrupt": [InTurn, unknown];
  "review/start": [InThread & { target: Fields }, { turn: Turn }];
};

type Messages<Table> = { [Method in keyof Table]: { method: Method; params: Table[Method] } }[keyof Table];
type Delta = InTurn & { itemId: string; delta: string };

export type Notification = Messages<{
  "thread/started": { thread: Thread };
  "thread/settings/updated": InThread & { threadSettings: ThreadSettings };
  "thread/name/updated": InThread & { threadName?: string };
  "thread/tokenUsage/updated": InTurn & {
    tokenUsage: { last: { totalTokens: number }; modelContextWindow: number | null };
  };
  "turn/started": InThread & { turn: Turn };
  "turn/completed": InThread & { turn: Turn };
  "turn/plan/updated": InTurn & { plan: { step: string; status: "pending" | "inProgress" | "completed" }[] };
  "item/started": InTurn & { item: ThreadItem };
  "item/completed": InTurn & { item: ThreadItem };
  "item/agentMessage/delta": Delta;
  "item/reasoning/summaryTextDelta": Delta;
  "item/reasoning/textDelta": Delta;
  "item/commandExecution/outputDelta": Delta;
  "mcpServer/startupStatus/updated": InThread & { name: string };
  "serverRequest/resolved": InThread & { requestId: RequestId };
  "account/rateLimits/updated": { rateLimits: RateLimits };
  error: InTurn & { error: TurnError; willRetry: boolean };
  guardianWarning: InThread & { message: string };
}>;

export type RequestId = string | number;
type ForItem = InTurn & { itemId: string; reason?: string | null };

export type ServerRequest = { id: RequestId } & Messages<{
  "item/commandExecution/requestApproval": ForItem & {
    kind?: string;
    command?: string | null;
    cwd?: string | null;
    networkApprovalContext?: Fields | null;
    additionalPermissions?: Fields | null;
  };
  "item/fileChange/requestApproval": ForItem & { grantRoot?: string | null };
  "item/permissions/requestApproval": ForItem & { permissions: Fields };
  "item/tool/requestUserInput": ForItem & {
    questions: {
      id: string;
      header: string;
      question: string;
      options: { label: string; description: string }[] | null;
    }[];
  };
  "mcpServer/elicitation/request": InThread & {
    serverName: string;
    mode: string;
    message: string;
    url?: string;
    requestedSchema?: Fields;
    _meta: Fields | null;
  };
}>;
