import { hosts } from "./hosts.ts";

/** The page was opened for this request, has shown nothing to aim at, and has not been touched. */
let awaited = new URLSearchParams(location.search).get("request");

export function isOpeningFor(request?: string): boolean {
  return request === awaited;
}

export function endOpening(): void {
  awaited = null;
}

for (const type of ["pointerdown", "keydown", "popstate", "visibilitychange"]) addEventListener(type, endOpening, true);
// The app then shows other things to press.
hosts.subscribe(
  () => hosts.get().every(({ status }) => status === "connecting" || status === "online") || endOpening(),
);
