import type { SDKAssistantMessageError } from "@anthropic-ai/claude-agent-sdk";
import type { Failure } from "../../../protocol/chat.ts";
import { oneLine } from "../../fields.ts";
import type { SignIn } from "./account.ts";

export const NO_CREDENTIALS = "Claude Code has no API key or other credentials.";

const LOG_IN = "run `reins claude` on the host and type `/login`";
const DEMO = "`reins demo` needs no key.";
const RESTART = "in a shell and run `reins restart` there, which takes that shell's environment.";

export const CREDENTIALS_FIX = `Set ANTHROPIC_API_KEY ${RESTART} For Claude Code's own sign-in, ${LOG_IN}. ${DEMO}`;

const LIMIT_REACHED = "The API's rate limit or your usage limit is reached. Retry when it has reset.";

const CLOUD_REJECTED =
  "Claude Code could not use your cloud provider's credentials. Renew them, then run `reins restart` in that shell.";

const REJECTED: Record<SignIn, string> = {
  key: `The API rejected Claude Code's key. Set ANTHROPIC_API_KEY ${RESTART} ${DEMO}`,
  login: `Claude Code's sign-in has expired or was revoked. To sign in again, ${LOG_IN}. Then retry.`,
  loginToken: `Claude Code's sign-in token has expired or was revoked. Get another with \`claude setup-token\`. Set CLAUDE_CODE_OAUTH_TOKEN ${RESTART}`,
  bearerToken: `The API rejected Claude Code's token. Set ANTHROPIC_AUTH_TOKEN ${RESTART}`,
  cloud: CLOUD_REJECTED,
};

/** Describes an error of the model's API, from the agent's name for it and its own words. */
export function apiFailure(error: SDKAssistantMessageError | undefined, said: string, signIn?: SignIn): Failure {
  const explained = (cause: Failure["cause"], message: string) => ({ cause, message, ...(said && { detail: said }) });
  switch (error) {
    case "authentication_failed":
      // The agent's own words advise typing /login, which works only in its terminal UI.
      return { cause: "credentials", message: signIn ? REJECTED[signIn] : `${NO_CREDENTIALS} ${CREDENTIALS_FIX}` };
    case "cloud_credential_error":
      return explained("credentials", CLOUD_REJECTED);
    case "oauth_org_not_allowed":
    case "account_on_hold":
    case "verification_required":
    case "billing_error":
      return { cause: "credentials", message: `The API refused Claude Code's account: ${said}` };
    case "rate_limit":
      return { ...explained("rate-limit", LIMIT_REACHED), resumable: true };
    case "overloaded":
    case "server_error":
      return { cause: "outage", message: said || "The model's API is unavailable.", resumable: true };
    case "model_not_found":
      return explained("agent", "The API does not offer this model to your account. Choose another model.");
    default:
      return { cause: "agent", message: said || "Claude Code ended the turn with an error and gave no reason." };
  }
}

export const NOTHING_TO_RESUME: Failure = {
  cause: "interrupted",
  message: "The turn was interrupted, and Claude Code could not pick it up again. Your answer was not applied.",
};

export type Exit = { code: number | null; signal: string | null; stderr: string };

/** `said` is the last error that came through the SDK. */
export function exitFailure({ code, signal, stderr }: Exit, said: string, wasReady: boolean): Failure {
  const detail = stderr.trim() || said;
  if (!wasReady && /No conversation found/i.test(`${stderr}${said}`)) {
    const message = "Claude Code no longer has this chat's transcript.";
    return { cause: "transcript", message, detail };
  }
  if (!wasReady) return { cause: "agent", message: `Claude Code could not start: ${oneLine(detail)}`, detail };
  const how = signal ? `was ended by ${signal}` : `exited with code ${code}`;
  return {
    cause: "agent",
    message: `Claude Code ${how}. Send a message to resume the chat.`,
    ...(detail && { detail }),
  };
}
