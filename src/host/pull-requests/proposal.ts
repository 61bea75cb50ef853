import type { PullRequestProposal } from "../../protocol/pull-request.ts";
import type { Base } from "../../workspace/base.ts";
import { shown } from "../../workspace/git.ts";
import type { Repository } from "../../workspace/repository.ts";

const LISTED_COMMITS = 100;
const BODY_CHARS = 60_000;
const TEMPLATE = /^(\.github\/|docs\/)?pull_request_template\.md$/i;

/** Drafts the text from the commits and the repository's template. A prompt may be private, so none goes into it. */
export async function draftText(
  repository: Repository,
  base: Base,
): Promise<Pick<PullRequestProposal, "title" | "body">> {
  const list = async (...args: string[]) => (await repository.list(args)).map(shown);
  const [messages, files] = await Promise.all([
    list(
      "log",
      "-z",
      "--no-merges",
      "--no-show-signature",
      "--reverse",
      "--format=%s%n%b",
      "HEAD",
      "--not",
      ...base.tips,
      "--",
    ),
    list("ls-tree", "-z", "--name-only", "HEAD", "--", ".", ".github/", "docs/"),
  ]);
  const [title = "", ...rest] = messages[0]?.split("\n") ?? [];
  const subjects = messages.slice(0, LISTED_COMMITS).map((message) => `- ${message.split("\n")[0]}`);
  const path = files.find((file) => TEMPLATE.test(file));
  const template = path && (await repository.ask("cat-file", "blob", `HEAD:${path}`));
  const summary = (messages.length > 1 ? subjects : rest).join("\n").trim();
  return { title: title.slice(0, 256), body: [summary, template].filter(Boolean).join("\n\n").slice(0, BODY_CHARS) };
}
