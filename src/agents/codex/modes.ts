import type { ModeOffer } from "../../protocol/host.ts";
import { MODE_LABELS, MODES, type Mode } from "../../protocol/mode.ts";
import type { Installation } from "./installation.ts";
import { PLAN_PROFILE, SANDBOX_PROFILE } from "./profiles.ts";
import type { Access, SandboxPolicy } from "./protocol.ts";

const WORKSPACE: SandboxPolicy = {
  type: "workspaceWrite",
  writableRoots: [],
  networkAccess: false,
  excludeTmpdirEnvVar: false,
  excludeSlashTmp: false,
};
const ASKS = { approvalPolicy: "on-request", approvalsReviewer: "user" };

export const NARROWEST_ACCESS: Access = { ...ASKS, sandboxPolicy: { type: "readOnly", networkAccess: false } };

/** `modes` in config.json names these. */
const PRESETS: Record<string, Access> = {
  "read-only": NARROWEST_ACCESS,
  "workspace-write": { ...ASKS, sandboxPolicy: WORKSPACE },
  [SANDBOX_PROFILE]: { ...ASKS, permissions: SANDBOX_PROFILE },
  agent: { ...ASKS, approvalsReviewer: "auto_review", sandboxPolicy: WORKSPACE },
  "agent-full-access": { ...ASKS, approvalPolicy: "never", sandboxPolicy: { type: "dangerFullAccess" } },
};

const DEFAULT_MODES: Required<Installation>["modes"] = {
  // Codex's plan mode is only an instruction to the model. The sandbox is what enforces it.
  plan: {
    id: "read-only",
    summary: "Plans in a read-only sandbox. Anything that writes or uses the network asks first.",
  },
  ask: {
    id: "read-only",
    summary: "Commands run unasked in a read-only sandbox. Anything that writes or uses the network asks first.",
  },
  edits: {
    id: "workspace-write",
    summary: "Edits files and runs commands unasked, in a sandbox that writes only here and to temporary folders.",
  },
  sandbox: {
    id: SANDBOX_PROFILE,
    summary: "As Accept edits, with your credentials and Reins's data hidden. Any use of the network asks, each time.",
  },
  auto: { id: "agent", summary: "As Accept edits, and Codex's reviewer decides what may leave the sandbox." },
  full: { id: "agent-full-access", summary: "Runs anything unasked, with no sandbox." },
};

/** A thread is opened with a sandbox's name, and so is the terminal UI. */
export const SANDBOX_NAMES: Record<SandboxPolicy["type"], string> = {
  readOnly: "read-only",
  workspaceWrite: "workspace-write",
  dangerFullAccess: "danger-full-access",
};

/** A thread is opened with the narrowest access, whatever it last had, and is then given its chat's. */
export const OPENING_ACCESS = { ...ASKS, sandbox: SANDBOX_NAMES.readOnly };

function modesOf({ modes = {} }: Installation) {
  return Object.keys(modes).length ? modes : DEFAULT_MODES;
}

export function modeOffers(installation: Installation): ModeOffer[] {
  return MODES.flatMap((mode) => {
    const own = modesOf(installation)[mode];
    return own ? { mode, summary: own.summary ?? `Codex's own mode "${own.id}", as config.json maps it.` } : [];
  });
}

/** The person's own settings may keep a sandbox out of these. */
export type TemporaryFolders = { excludeSlashTmp: boolean; excludeTmpdirEnvVar: boolean };

/** A sandbox that writes in the chat's folder also writes in `extraFolders`. */
export function accessOf(
  installation: Installation,
  mode: Mode,
  extraFolders: string[] = [],
  temporary?: TemporaryFolders,
): Access {
  const id = modesOf(installation)[mode]?.id;
  if (!id) throw new Error(`${installation.name} does not offer ${MODE_LABELS[mode]}.`);
  const access = Object.hasOwn(PRESETS, id) && PRESETS[id];
  if (!access) throw new Error(`It has no mode "${id}". Use one of ${Object.keys(PRESETS).join(", ")}.`);
  if (mode === "plan" && access === NARROWEST_ACCESS) return { ...ASKS, permissions: PLAN_PROFILE };
  if (!("sandboxPolicy" in access) || access.sandboxPolicy.type !== "workspaceWrite") return access;
  return { ...access, sandboxPolicy: { ...access.sandboxPolicy, ...temporary, writableRoots: extraFolders } };
}
