/** On iOS, an app on the Home Screen shares no storage with the browser, and only it can get notifications. */
export function isIosBrowserTab(): boolean {
  const { userAgent, maxTouchPoints } = navigator;
  // An iPad calls itself a Mac.
  const isIos = /iPhone|iPad/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 1);
  return isIos && !matchMedia("(display-mode: standalone)").matches;
}

/** Safari erases what a site has stored after seven days of use without a visit. It spares an installed app. */
export function isSafariTab(): boolean {
  return navigator.vendor.startsWith("Apple") && !matchMedia("(display-mode: standalone)").matches;
}

/** Holds this device's subscription while notifications are on. */
export const PUSH_SLOT = "reins.push";
