import { type ComponentProps, useSyncExternalStore } from "react";
import { outdated } from "../install/updates.ts";

export const NEW_CHAT_PATH = "/new";
export const SCHEDULES_PATH = "/schedules";
export const SESSIONS_PATH = "/sessions";
export const SETTINGS_PATH = "/settings";

const SCREENS = {
  "/": "home",
  [NEW_CHAT_PATH]: "new",
  [SCHEDULES_PATH]: "schedules",
  [SESSIONS_PATH]: "sessions",
  [SETTINGS_PATH]: "settings",
} as const;

export type Route =
  { screen: (typeof SCREENS)[keyof typeof SCREENS] | "unknown" } | { screen: "chat" | "race"; id: string };

/** Returns the address that compares this attempt with its rivals. */
export function racePath(chat: string): string {
  return `/chat/${chat}/attempts`;
}

export function chatPath(id: string): string {
  return `/chat/${id}`;
}

export function navigate(path: string, { stepping = false } = {}): void {
  if (path === location.pathname + location.search) return;
  history.pushState({ stepping }, "", path);
  dispatchEvent(new PopStateEvent("popstate"));
}

/** Says whether a key that steps through the chats led here. A field that took the focus would swallow the next press. */
export function isStepping(): boolean {
  return history.state?.stepping === true;
}

function subscribe(listener: () => void): () => void {
  addEventListener("popstate", listener);
  return () => removeEventListener("popstate", listener);
}

function usePath(): string {
  return useSyncExternalStore(subscribe, () => location.pathname);
}

/** Returns the request that a notification was about. */
export function useAskedRequest(): string | null {
  return useSyncExternalStore(subscribe, () => new URLSearchParams(location.search).get("request"));
}

export function useRoute(): Route {
  const path = usePath().replace(/(.)\/$/, "$1");
  const id = /^\/chat\/([^/]+)/.exec(path)?.[1];
  if (id) return { screen: path === racePath(id) ? "race" : "chat", id };
  return { screen: Object.entries(SCREENS).find(([known]) => known === path)?.[1] ?? "unknown" };
}

export function Link({ href, ...props }: ComponentProps<"a"> & { href: string }) {
  const current = usePath() === href;
  return (
    <a
      href={href}
      aria-current={current ? "page" : undefined}
      onClick={(event) => {
        if (event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
        // Someone who leaves a screen is in the middle of nothing, so this is the moment to load a new release.
        if (outdated.get() && !current) return;
        event.preventDefault();
        navigate(href);
      }}
      {...props}
    />
  );
}
