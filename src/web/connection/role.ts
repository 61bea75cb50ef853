import { isWider } from "../../core/modes.ts";
import { requireMaySend } from "../../core/roles.ts";
import { type Access, may, ROLE_LABELS, type Role } from "../../protocol/access.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import type { Mode } from "../../protocol/mode.ts";
import { useConnection } from "./context.ts";

/** The host enforces the role. The app only spares a person the refusal. */
export function useRole(): Role {
  return useConnection().host?.device?.role ?? "watch";
}

export function useMay(access: Access): boolean {
  return may(useRole(), access);
}

/** Asks the rules that the host enforces whether this role may send the prompt. */
export function maySend(role: Role, prompt: string): boolean {
  try {
    requireMaySend({ kind: "device", name: "", role }, prompt);
    return may(role, "drive");
  } catch {
    return false;
  }
}

export function roleNote(role: Role, action: string): string {
  return `This device has the ${ROLE_LABELS[role]} role, so it can't ${action}.`;
}

/** Without the Full role, modes wider than `ceiling` are not on offer. */
export function useOffersUpTo(ceiling: Mode, offers: ModeOffer[]): ModeOffer[] {
  const role = useRole();
  if (role === "full") return offers;
  const unavailable = `Needs the Full role. This device has ${ROLE_LABELS[role]}.`;
  return offers.map((offer) => (isWider(offer.mode, ceiling) ? { unavailable, ...offer } : offer));
}
