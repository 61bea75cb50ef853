/** `first-script.js` reads this before the first paint, and again on every `storage` event. */
const SLOT = "reins.theme";

export const THEMES = [
  { value: "", name: "System" },
  { value: "light", name: "Light" },
  { value: "dark", name: "Dark" },
];

export const theme = {
  get: () => localStorage.getItem(SLOT) ?? "",
  subscribe(listener: () => void) {
    addEventListener("storage", listener);
    return () => removeEventListener("storage", listener);
  },
};

export function setTheme(value: string): void {
  localStorage.setItem(SLOT, value);
  // The browser tells only the other tabs.
  dispatchEvent(new StorageEvent("storage", { key: SLOT }));
}
