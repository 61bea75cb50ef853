import { createStore } from "../../client/store.ts";
import { hosts } from "../connection/hosts.ts";

/** The server has a newer app than this page. Nothing reloads by itself: a link or a button does. */
export const outdated = createStore(false);

/** Installs the service worker, and looks for a new release whenever a connection has been away. */
export function keepCurrent(): void {
  // Browsers offer no service worker to a page served over plain HTTP.
  const worker = isSecureContext ? navigator.serviceWorker : undefined;
  // The app works without one, and the next load tries again.
  const registered = new Promise((loaded) => addEventListener("load", loaded))
    .then(() => worker?.register("/service-worker.js"))
    .catch(() => undefined);

  async function check() {
    const response = await fetch("/release.txt", { cache: "no-store" });
    if (!response.ok || (await response.text()) === document.documentElement.dataset.release) return;
    outdated.set(true);
    await (await registered)?.update();
  }

  let before = 0;
  function checkIfBack() {
    const online = hosts.get().filter(({ status }) => status === "online").length;
    if (online > before) check().catch(() => {});
    before = online;
  }
  checkIfBack();
  hosts.subscribe(checkIfBack);
  addEventListener("vite:preloadError", () => check().catch(() => {}));
}
