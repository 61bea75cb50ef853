/** What a paired device may do, narrow to wide. */
export const ROLES = ["watch", "approve", "full"] as const;

export type Role = (typeof ROLES)[number];

/** A device by its role, a person's shell on the host's machine, or an agent's own shell. */
export type CallerRole = Role | "shell" | "agent";

/** Who may call a method of each class. Every method in the table names one. */
const ALLOWED = {
  read: ["watch", "approve", "full", "shell", "agent"],
  /** About the calling device itself. */
  own: ["watch", "approve", "full"],
  /** An agent drives only chats no wider than its own. Neither it nor `approve` can widen one. */
  drive: ["approve", "full", "shell", "agent"],
  /** It makes a chat, and at most reads the one that it names. The new chat's mode is held to the rule of `drive`. */
  create: ["approve", "full", "shell", "agent"],
  answer: ["approve", "full", "shell"],
  person: ["full", "shell"],
  shell: ["shell"],
} satisfies Record<string, CallerRole[]>;

export type Access = keyof typeof ALLOWED;

export const ROLE_LABELS: Record<Role, string> = { watch: "Watch", approve: "Approve", full: "Full" };

export const ROLE_SUMMARIES: Record<Role, string> = {
  watch: "Reads every chat, and changes nothing.",
  approve: "Reads, prompts and answers. Can't widen a mode, trust, change settings or pair.",
  full: "Does everything.",
};

export function may(role: CallerRole, access: Access): boolean {
  return ALLOWED[access].some((allowed) => allowed === role);
}

/** Why a device can't, and the remedy. */
export function beyondRole(role: Role, action: string): string {
  return `This device has the ${ROLE_LABELS[role]} role, so it can't ${action}. Use a device with the Full role, or the host's own shell.`;
}

/** What a caller that `may` turns down is told. */
export function whyNot(role: CallerRole, access: Access): string {
  if (access === "own") return "Only a paired device can do this.";
  if (role === "agent" || role === "shell") {
    return "Only a person can do this, and this is an agent's shell. Use the app or your own shell.";
  }
  if (access === "shell") return "Only a shell on the host's own machine can do this.";
  return beyondRole(role, role === "watch" ? "change anything" : "do this");
}
