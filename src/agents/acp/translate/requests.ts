import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { Answer, PermissionRequest, Request } from "../../../protocol/request.ts";
import { fieldsOf, oneLine, textOf } from "../../fields.ts";
import { elicitationRequest, elicitationResult, type Form } from "../../forms.ts";
import { type Call, describeCall, toolItem } from "./calls.ts";

/**
 * The request offers no rule, because an agent's "always" outlives the chat, or ends with the process and holds
 * in Plan.
 */
export function permissionRequest(id: string, call: Call, options: acp.PermissionOption[], plan?: string): Request {
  if (plan || call.kind === "switch_mode") {
    return {
      id,
      kind: "plan",
      title: "Approve this plan?",
      plan: plan || textOf(call.input.plan) || call.text || call.title,
    };
  }
  const allow = optionFor(options, "allow");
  return {
    ...callRequest(id, call),
    ...(allow?.kind === "allow_always" && {
      note: `The agent can't allow this just once. Allow means "${oneLine(allow.name)}".`,
      risky: true,
    }),
  };
}

export function callRequest(id: string, call: Call): PermissionRequest {
  return { id, kind: "permission", title: toolItem(call).text, ...describeCall(call), reason: call.text || undefined };
}

export function permissionReply(options: acp.PermissionOption[], answer?: Answer): acp.RequestPermissionResponse {
  const option = answer && optionFor(options, answer.type);
  return { outcome: option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" } };
}

function optionFor(options: acp.PermissionOption[], answer: Answer["type"]): acp.PermissionOption | undefined {
  const ofKind = (kind: acp.PermissionOptionKind) => options.find((option) => option.kind === kind);
  return answer === "allow" ? (ofKind("allow_once") ?? ofKind("allow_always")) : ofKind("reject_once");
}

export function formRequest(id: string, agent: string, asked: acp.CreateElicitationRequest): Request {
  return elicitationRequest(id, formOf(agent, asked));
}

export function formReply(asked: acp.CreateElicitationRequest, answer?: Answer): acp.CreateElicitationResponse {
  if (!answer) return { action: "cancel" };
  return elicitationResult(formOf("", asked), answer);
}

function formOf(agent: string, asked: acp.CreateElicitationRequest): Form {
  const { requestedSchema, url } = fieldsOf(asked);
  return {
    serverName: agent,
    message: asked.message,
    url: textOf(url) || undefined,
    requestedSchema: fieldsOf(requestedSchema),
  };
}
