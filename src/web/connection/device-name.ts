// In each list the first match wins, because a user agent also names its ancestors.
const BROWSERS = { Edge: /Edg/, Firefox: /Firefox|FxiOS/, Chrome: /Chrome|CriOS/, Safari: /Safari/ };
const SYSTEMS = { iPhone: /iPhone/, iPad: /iPad/, Android: /Android/, Mac: /Mac/, Windows: /Windows/, Linux: /Linux/ };

/** Returns the name that other devices see beside this one's answers. */
export function deviceName(): string {
  const match = (names: Record<string, RegExp>) =>
    Object.entries(names).find(([, pattern]) => pattern.test(navigator.userAgent))?.[0];
  return [match(BROWSERS) ?? "Browser", match(SYSTEMS)].filter(Boolean).join(" on ");
}
