import type { ToolBody } from "../../../protocol/item.ts";
import type { Answer, Request } from "../../../protocol/request.ts";
import { type Fields, fieldsOf, oneLine, textOf } from "../../fields.ts";
import { elicitationRequest, elicitationResult } from "../../forms.ts";
import type { ServerRequest } from "../protocol.ts";
import { jsonOf, scriptOf } from "./items.ts";

/** Returns the tool that Codex wants to call, if the form is its own way of asking for that. */
export function mcpToolIn({ method, params }: ServerRequest): string | undefined {
  if (method !== "mcpServer/elicitation/request") return undefined;
  const { codex_approval_kind: kind, tool_name: tool } = fieldsOf(params._meta);
  return kind === "mcp_tool_call" && textOf(tool) ? `mcp__${params.serverName}__${tool}` : undefined;
}

/** Returns `undefined` for what Reins can't show in full, and so must not allow. `call` is the row that it is about. */
export function requestOf(id: string, asked: ServerRequest, cwd: string, call?: ToolBody): Request | undefined {
  const { method, params } = asked;
  const base = { id, kind: "permission", reason: textOf(fieldsOf(params).reason) || undefined } as const;
  switch (method) {
    case "item/commandExecution/requestApproval": {
      const command = scriptOf(params.command ?? "") || undefined;
      const extras = presentIn({
        kind: params.kind === "command" ? null : params.kind,
        cwd: params.cwd === cwd ? null : params.cwd,
        network: params.networkApprovalContext,
        permissions: params.additionalPermissions,
      });
      const input = Object.keys(extras).length ? jsonOf(extras) : undefined;
      // A rule names a command and nothing else, so it is for one that asks for nothing else.
      const rules = command && !input ? [`Command(${command})`] : undefined;
      return { ...base, title: oneLine(command ?? "Use the network"), tool: "exec_command", command, input, rules };
    }
    case "item/fileChange/requestApproval": {
      const input = params.grantRoot ? jsonOf({ writeUnder: params.grantRoot }) : undefined;
      return call && { ...base, title: call.text, tool: call.tool, path: call.path, diffs: call.diffs, input };
    }
    case "item/permissions/requestApproval": {
      const input = jsonOf(presentIn(params.permissions));
      return { ...base, title: "More access for the rest of this turn", tool: "request_permissions", input };
    }
    case "item/tool/requestUserInput": {
      const questions = params.questions.map(({ question, header, options }) => {
        return { question, header, multiSelect: false, options: options ?? [] };
      });
      return { id, kind: "question", title: oneLine(questions[0]?.question ?? "A question"), questions };
    }
    case "mcpServer/elicitation/request": {
      if (params.mode !== "form" && params.mode !== "url") return undefined;
      const request = elicitationRequest(id, params);
      const tool = mcpToolIn(asked);
      if (!tool || request.kind !== "permission" || request.url) return request;
      const input = jsonOf(fieldsOf(params._meta).tool_params ?? {});
      return { ...base, title: call?.text ?? request.title, tool, input, rules: [tool] };
    }
    default:
      return undefined;
  }
}

/** An approval is always for this once: Codex's longer ones could not be revoked, nor lifted in Plan. */
export function replyTo({ method, params }: ServerRequest, answer: Answer): Fields {
  const isAllowed = answer.type === "allow";
  switch (method) {
    case "item/commandExecution/requestApproval":
    case "item/fileChange/requestApproval":
      return { decision: isAllowed ? "accept" : answer.type === "deny" && answer.message ? "decline" : "cancel" };
    case "item/permissions/requestApproval":
      return { permissions: isAllowed ? presentIn(params.permissions) : {}, scope: "turn" };
    case "item/tool/requestUserInput": {
      const choices = answer.type === "choose" ? answer.choices : [];
      return {
        answers: Object.fromEntries(choices.map((answers, index) => [params.questions[index]?.id, { answers }])),
      };
    }
    case "mcpServer/elicitation/request":
      return elicitationResult(params, answer);
  }
}

function presentIn(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null && value !== undefined));
}
