/** The modes are ordered from narrow to wide. */
export const MODES = ["plan", "ask", "edits", "sandbox", "auto", "full"] as const;

export type Mode = (typeof MODES)[number];

/** A level is any mode but Plan, which is a stage of the work and remembers the level it was entered from. */
export type Level = Exclude<Mode, "plan">;

/** From the moment `until`, the chat's level is no wider than `back`. */
export type TimeLimit = { until: number; back: Level };

export const MODE_LABELS: Record<Mode, string> = {
  plan: "Plan",
  ask: "Ask for approval",
  edits: "Accept edits",
  sandbox: "Sandbox",
  auto: "Auto",
  full: "Full access",
};

const SPELLINGS = new Map<string, Mode>([
  ...MODES.flatMap((mode): [string, Mode][] => [
    [mode, mode],
    [squash(MODE_LABELS[mode]), mode],
  ]),
  ["default", "ask"],
  ["acceptedits", "edits"],
  ["bypasspermissions", "full"],
  ["readonly", "ask"],
  ["workspacewrite", "edits"],
  ["agentfullaccess", "full"],
  ["autoedit", "edits"],
]);

/** Reads a mode as a person types it: any case, its label, or an agent's own spelling. */
export function parseMode(name: string): Mode | undefined {
  return SPELLINGS.get(squash(name));
}

export function unknownModeMessage(name: string): string {
  return `Unknown mode "${name}". Use one of: ${MODES.join(", ")}.`;
}

function squash(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}
