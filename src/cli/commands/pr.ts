import type { Client } from "../../client/client.ts";
import {
  checksSummary,
  isOpen,
  type MergeMethod,
  type PullRequestDetails,
  QUEUED_NOTE,
} from "../../protocol/pull-request.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { canAsk, confirm } from "../confirm.ts";
import { withHost } from "../connection.ts";
import { oneLine, quoted, splitLines } from "../format/text.ts";
import { type Lines, print, printLines, type Style, styled } from "../output.ts";

type Options = {
  draft?: boolean;
  title?: string;
  body?: string;
  ready?: boolean;
  send?: "checks" | "comments";
  merge?: boolean;
  method?: MergeMethod;
  head?: string;
};

const CHECK_STYLES: Record<string, Style> = { passed: "green", failed: "red", pending: "yellow" };

export function run(chat: string, options: Options): Promise<void> {
  const { draft, title, body, ready, send, merge } = options;
  return withHost(async (client) => {
    if (!merge && (options.method || options.head)) throw new Refusal("invalid", "--method and --head need --merge.");
    const view = await client.call("pr/get", { chat, fresh: true });
    if (!view.pr) {
      if (ready || send || merge)
        throw new Refusal("not-found", "This branch has no pull request. `reins pr` opens one.");
      const made = await client.call("pr/create", { chat, draft, title, body });
      if (made.pr) return show(made.pr);
      const lines = [`The branch is pushed. ${made.because}`, "Finish the request on this page:", made.page];
      return print({ number: null, url: made.page, state: null, checks: [] }, () => lines);
    }
    const { pr, unpushed } = view;
    const warning = unpushed && "This workspace has commits that the request lacks. `reins push` sends them.";
    if (ready) return show(await client.call("pr/ready", { chat }));
    if (merge) return mergeShown(client, chat, pr, options, warning);
    if (!send) {
      const isIgnored = title !== undefined || body !== undefined || (draft && pr.state !== "draft");
      return show(pr, warning, isIgnored && "The request was there already, and is unchanged.");
    }
    const ids = pr.comments.map(({ id }) => id);
    if (send === "comments" && !ids.length) throw new Refusal("conflict", "The request has no unresolved comments.");
    await (send === "checks" ? client.call("pr/sendChecks", { chat }) : client.call("pr/sendComments", { chat, ids }));
    show(pr, `The ${send === "checks" ? "failing log was" : "comments were"} sent to the agent.`);
  });
}

async function mergeShown(
  client: Client,
  chat: string,
  pr: PullRequestDetails,
  options: Options,
  warning: string | false,
) {
  const { head, method = pr.mergeMethods[0] ?? "merge" } = options;
  const short = pr.head.slice(0, 12);
  if (head === undefined) {
    if (!canAsk()) throw new Refusal("invalid", `Name the commit to merge. The request is now at \`--head ${short}\`.`);
    printLines([...describe(pr), warning]);
    if (!(await confirm(`Merge commit ${short}, by ${method}?`))) throw new Refusal("conflict", "Nothing was merged.");
  } else if (head.length < 7 || !pr.head.startsWith(head)) {
    throw new Refusal(
      "conflict",
      `Nothing was merged: the request is at ${short}. --head takes seven or more characters of that.`,
    );
  }
  const after = await client.call("pr/merge", { chat, head: pr.head, base: pr.base, method });
  show(after, isOpen(after) && QUEUED_NOTE);
}

function show(pr: PullRequestDetails, ...notes: Lines): void {
  print(pr, () => [...describe(pr), ...notes]);
}

function describe(pr: PullRequestDetails): Lines {
  return [
    styled("bold", `#${pr.number} ${oneLine(pr.title)}`),
    pr.url,
    `State: ${pr.state}, into ${pr.base}, at ${pr.head.slice(0, 12)}`,
    pr.review ? `Review: ${pr.review}` : undefined,
    `Checks: ${checksSummary(pr)}`,
    ...pr.checks.map(({ name, state }) => ["  ", styled(CHECK_STYLES[state] ?? "dim", state.padEnd(8)), oneLine(name)]),
    ...pr.comments.flatMap(({ author, place, text }) => [
      styled("cyan", oneLine(place ? `${author} on ${place}:` : `${author}:`)),
      ...quoted(splitLines(text)),
    ]),
    pr.clipped && "GitHub has more checks or comments than are listed here.",
    isOpen(pr) && pr.blockedBecause,
  ];
}
