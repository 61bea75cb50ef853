import type { Answer, Request } from "../protocol/request.ts";

export function verdict({ kind }: Request, answer: Answer): string {
  if (answer.type === "choose") return "Answered";
  if (answer.type === "deny") return { plan: "Plan rejected", question: "Skipped", permission: "Denied" }[kind];
  if (kind === "plan") return answer.plan ? "Plan edited and approved" : "Plan approved";
  if (answer.remember === "project") return "Always allowed in this project";
  return answer.remember ? "Allowed for this chat" : "Allowed";
}
