import type { Handlers, Services } from "../rpc/handler.ts";
import type { Devices } from "./devices.ts";

/** These methods pair devices, change their roles and revoke them. */
export function deviceMethods({ host }: Services, devices: Devices) {
  return {
    "host/pair": async ({ here, role }, { actor: { deviceId } }) => {
      // Otherwise a device could keep a link, and come back with it after it was revoked.
      const stands = () => deviceId === undefined || devices.roleOf(deviceId) === "full";
      return { link: await host.pairingLink({ here, role, stands }) };
    },

    "device/list": () => devices.list(),
    "device/update": ({ device, ...change }) => devices.update(devices.get(device).id, change),
    "device/revoke": ({ device }) => {
      const doomed = devices.get(device);
      devices.revoke(doomed.id);
      return { ...doomed, online: false, push: false };
    },
    "device/leave": (_params, caller) => {
      devices.revoke(caller.deviceId);
      return null;
    },
  } satisfies Partial<Handlers>;
}
