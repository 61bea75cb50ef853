import { useEffect, useRef, useState } from "react";
import type { Chat } from "../../protocol/chat.ts";

const NEEDS = { permission: "permission", plan: "approval of its plan", question: "an answer" };

/** Tells a screen reader of a new request and of a finished reply, and never of each piece of text. */
export function Announcer({ chat }: { chat: Chat }) {
  const before = useRef(chat);
  const [news, setNews] = useState({ count: 0, text: "" });
  useEffect(() => {
    const text = newsOf(before.current, chat);
    before.current = chat;
    if (text) setNews(({ count }) => ({ count: count + 1, text }));
  }, [chat]);
  return (
    <div aria-live="polite" className="sr-only">
      {/* The element is replaced, so that the same words are spoken again. */}
      <p key={news.count}>{news.text}</p>
    </div>
  );
}

function newsOf(before: Chat, now: Chat): string | undefined {
  const request = now.requests.find(({ id }) => !before.requests.some((old) => old.id === id));
  if (request) return `The agent needs ${NEEDS[request.kind]}. Alt+R goes to the request.`;
  return before.status === "running" && now.status === "idle" ? "The agent has finished its reply." : undefined;
}
