import { may, type Role } from "../../protocol/access.ts";
import type { Services } from "../rpc/handler.ts";

/** A device that was revoked, or may now only watch, must not go on to prompt an agent hours later. */
export function shelveLaterMessages({ journal, chats }: Services, device: string, role: Role | undefined): void {
  if (role && may(role, "drive")) return;
  for (const { id, later } of journal.chats()) {
    if (later?.some(({ by }) => by.deviceId === device)) void chats.get(id).dispatch({ type: "shelveLater", device });
  }
}
