import { z } from "zod";
import { chat, key, method, name } from "./method.ts";
import {
  type CreatedPullRequest,
  MERGE_METHODS,
  type PullRequestDetails,
  type PullRequestView,
} from "./pull-request.ts";
import type { PullRequest } from "./workspace.ts";

/** These methods are about the pull request of a chat's workspace. */
export const PULL_REQUEST_METHODS = {
  /** This asks GitHub only about a request that is known and open, and gives the last answer if that fails. */
  "pr/state": method<PullRequest | null>("read")({ chat }),
  /** This also finds a request that was opened elsewhere. Without `fresh`, an answer may be half a minute old. */
  "pr/get": method<PullRequestView>("read")({ chat, fresh: z.boolean().optional() }),
  /** This pushes first. If the branch has a request already, that one is returned and nothing is pushed. */
  "pr/create": method<CreatedPullRequest>("answer")({
    chat,
    title: z.string().trim().min(1, "The title is empty.").max(256, "A title has at most 256 characters.").optional(),
    body: z.string().max(65_536, "A description has at most 65,536 characters.").optional(),
    draft: z.boolean().optional(),
  }),
  "pr/ready": method<PullRequestDetails>("answer")({ chat }),
  "pr/sendChecks": method<{ promptId: string }>("answer")({ chat, key }),
  /** This is refused if one of the comments with these ids has changed or gone since it was shown. */
  "pr/sendComments": method<{ promptId: string }>("answer")({ chat, key, ids: z.array(name).min(1).max(5_000) }),
  /** This is refused unless the request still has the `head` and the `base` that the person was shown. */
  "pr/merge": method<PullRequestDetails>("person")({
    chat,
    head: z.string().regex(/^[0-9a-f]{40,64}$/, "That is not a commit's full id."),
    base: name,
    method: z.enum(MERGE_METHODS),
  }),
};
