import type * as acp from "@agentclientprotocol/sdk/unstable";
import type { Answer, PermissionRequest, Request } from "../../../protocol/request.ts";
import { type Fields, fieldsOf, oneLine, textOf } from "../../fields.ts";
import { elicitationRequest, elicitationResult, type Form } from "../../forms.ts";
import { isCodexQuestion, plainFields, withTypedAnswers } from "../profiles/codex-questions.ts";
import { type Call, describeCall, toolItem } from "./calls.ts";

/**
 * The request offers no rule, because an agent's "always" outlives the chat (Codex), or ends with the process and holds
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
  const request = elicitationRequest(id, formOf(agent, asked));
  const isOwn = fieldsIn(asked).some(([, field]) => isCodexQuestion(field));
  if (request.kind !== "question" || !isOwn) return request;
  return {
    ...request,
    title: oneLine(request.questions[0]?.question ?? request.title),
    note: undefined,
    form: undefined,
  };
}

export function formReply(asked: acp.CreateElicitationRequest, answer?: Answer): acp.CreateElicitationResponse {
  if (!answer) return { action: "cancel" };
  const result = elicitationResult(formOf("", asked), answer);
  return result.content ? { ...result, content: withTypedAnswers(fieldsIn(asked), result.content) } : result;
}

function formOf(agent: string, asked: acp.CreateElicitationRequest): Form {
  const { requestedSchema, url } = fieldsOf(asked);
  const schema = { ...fieldsOf(requestedSchema), properties: Object.fromEntries(plainFields(fieldsIn(asked))) };
  return { serverName: agent, message: asked.message, url: textOf(url) || undefined, requestedSchema: schema };
}

function fieldsIn(asked: acp.CreateElicitationRequest): [string, Fields][] {
  const { properties } = fieldsOf(fieldsOf(asked).requestedSchema);
  return Object.entries(fieldsOf(properties)).map(([name, field]) => [name, fieldsOf(field)]);
}
