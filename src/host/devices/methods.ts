import { LIMITS } from "../../protocol/limits.ts";
import type { Handlers, Services } from "../rpc/handler.ts";
import type { Devices } from "./devices.ts";
import { shelveLaterMessages } from "./lost-access.ts";

/** These methods pair devices, change their roles and revoke them. */
export function deviceMethods(services: Services, devices: Devices) {
  const { host, invalidations } = services;
  devices.onRoleChange((id, role) => shelveLaterMessages(services, id, role));
  const links = new Map<string, { expiry: number; used: boolean }>();

  return {
    "host/pair": async ({ here, role }, { actor: { deviceId } }) => {
      // Otherwise a device could keep a link, and come back with it after it was revoked.
      const isValid = () => deviceId === undefined || devices.roleOf(deviceId) === "full";
      const issued = { expiry: Date.now() + LIMITS.pairingMs, used: false };
      const onUse = () => {
        issued.used = true;
        invalidations.publish("pairing/status");
      };
      const link = await host.pairingLink({ here, role, isValid, onUse });
      links.set(link, issued);
      setTimeout(() => {
        links.delete(link);
        invalidations.publish("pairing/status");
      }, LIMITS.pairingMs).unref();
      return { link };
    },
    "pairing/status": ({ link }) => {
      const issued = link === undefined ? undefined : links.get(link);
      const state = issued?.used ? "used" : issued && issued.expiry > Date.now() ? "open" : "expired";
      const { relay, tailscale } = host.info();
      return { relay, tailscale, link: link === undefined ? undefined : state };
    },

    "device/list": () => devices.list(),
    "device/update": ({ device, ...change }) => devices.update(devices.get(device).id, change),
    "device/revoke": ({ device }) => {
      const revoked = devices.get(device);
      devices.revoke(revoked.id);
      return { ...revoked, online: false, push: false };
    },
    "device/leave": (_params, caller) => {
      devices.revoke(caller.deviceId);
      return null;
    },
  } satisfies Partial<Handlers>;
}
