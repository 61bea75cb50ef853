import type { ParsedParams } from "../../protocol/methods.ts";
import {
  type CreatedPullRequest,
  isOpen,
  type PullRequestDetails,
  type PullRequestView,
} from "../../protocol/pull-request.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { PullRequest, Workspace } from "../../protocol/workspace.ts";
import { countBetween } from "../../workspace/commit-graph.ts";
import type { Services } from "../rpc/handler.ts";
import { type Checkout, hasUnpushed, isCurrent, readCheckout, requireBase } from "./checkout.ts";
import { newRequestPage } from "./forge.ts";
import { GhUnusable } from "./gh.ts";
import { GitHub } from "./github.ts";
import {
  checksOf,
  detailsOf,
  type GitHubPullRequest,
  includesCommit,
  stateOfCheck,
  summaryOf,
} from "./github-schema.ts";
import { checksPrompt, commentsPrompt } from "./prompts.ts";
import { draftText } from "./proposal.ts";

/** However many people look, GitHub is asked about a workspace at most this often, unless someone acts. */
const REUSE_MS = 30_000;

/** The logs of this many failed checks are fetched. The others are only named. */
const LOGS = 5;

type Needs = Pick<Services, "journal" | "workspaces" | "histories" | "invalidations">;

/** `unusable` says why `gh` could not be asked. */
type Answer = { request?: GitHubPullRequest; unusable?: string };

/** Follows each workspace's pull request. It has no timer that asks: GitHub hears from it only when a client does. */
export class PullRequests {
  readonly #needs: Needs;
  readonly #recent = new Map<string, Promise<Answer>>();

  constructor(needs: Needs) {
    this.#needs = needs;
  }

  /** Brings the record of an open request up to date. It keeps the last answer if GitHub can't be asked. */
  async state(workspace: Workspace): Promise<PullRequest | null> {
    const recorded = () => this.#needs.journal.workspaces.get(workspace.root).pr ?? null;
    const known = recorded();
    if (known && isOpen(known)) await this.view(workspace).catch(() => {});
    return recorded();
  }

  async view(workspace: Workspace, fresh = false): Promise<PullRequestView> {
    const checkout = await readCheckout(this.#needs, workspace);
    const { repository, branch, target } = checkout;
    const { request, unusable } = await this.#lookUp(checkout, fresh);
    if (request && (await isCurrent(checkout, request))) {
      return { pr: detailsOf(request, branch), unpushed: await hasUnpushed(checkout, request) };
    }
    const base = requireBase(checkout);
    const where = { branch, base: base.branch, repository: `${target.host}/${target.path}` };
    return { pr: null, proposal: { ...(await draftText(repository, base)), ...where, pageOnlyBecause: unusable } };
  }

  create(workspace: Workspace, text: Omit<ParsedParams<"pr/create">, "chat">, push: () => Promise<unknown>) {
    // A second tap waits here, and then finds the request of the first.
    return this.#needs.workspaces.inTurn(
      `pull request of ${workspace.root}`,
      async (): Promise<CreatedPullRequest & { isNew?: true }> => {
        const view = await this.view(workspace, true);
        if (view.pr) return { pr: view.pr };
        const { proposal } = view;
        const checkout = await readCheckout(this.#needs, workspace);
        const { repository, source, target, head } = checkout;
        const base = requireBase(checkout);
        if (!(await countBetween(repository, [head], base.tips))) {
          throw new Refusal(
            "conflict",
            `${proposal.branch} has no commit that ${base.branch} lacks. Commit the work first.`,
          );
        }
        if (checkout.followsFork) {
          const remedy = "For a request of your own, make a branch with `git switch -c NAME`.";
          throw new Refusal("conflict", `${proposal.branch} belongs to a fork, and has no open request. ${remedy}`);
        }
        if (!base.remote) {
          throw new Refusal(
            "conflict",
            `The base, ${base.branch}, is not on a remote. Push it first, or run \`git fetch\`.`,
          );
        }
        await push();
        const because = proposal.pageOnlyBecause;
        if (because) return { pr: null, page: newRequestPage(target, source, proposal), because };
        const { title = proposal.title, body = proposal.body, draft = false } = text;
        const request = await (await this.#github(checkout))
          .create({ ...proposal, source, title, body, draft })
          .catch((error) => {
            throw new Refusal(
              "unavailable",
              `The branch was pushed, but opening the request failed. ${messageOf(error)}`,
            );
          });
        const answer = Promise.resolve(this.#record(checkout, request));
        this.#keep(await readCheckout(this.#needs, workspace), answer);
        this.#needs.invalidations.publish("pr/get");
        return { pr: detailsOf(request, checkout.branch), isNew: true };
      },
    );
  }

  async markReady(workspace: Workspace): Promise<PullRequestDetails> {
    const { checkout, github, request } = await this.#requireOpen(workspace);
    if (request.isDraft) await github.markReady(request);
    return (await this.#require(checkout)).pr;
  }

  async merge(workspace: Workspace, shown: Omit<ParsedParams<"pr/merge">, "chat">): Promise<PullRequestDetails> {
    const { checkout, github, pr } = await this.#requireOpen(workspace);
    const refuse = (reason: string) => new Refusal("conflict", `Pull request #${pr.number} was not merged. ${reason}`);
    if (pr.head !== shown.head) throw refuse("It has other commits than those that were shown. Look at it again.");
    if (pr.base !== shown.base) throw refuse(`Its base is now ${pr.base}. Look at it again.`);
    if (!pr.mergeMethods.includes(shown.method))
      throw refuse(`The repository allows only: ${pr.mergeMethods.join(", ")}.`);
    if (pr.state === "draft") throw refuse("It is a draft. Mark it as ready first.");
    await github.merge(pr.number, shown.head, shown.method).catch((error) => {
      throw pr.blockedBecause ? refuse(pr.blockedBecause) : error;
    });
    return (await this.#require(checkout)).pr;
  }

  async checksPrompt(workspace: Workspace): Promise<string> {
    const { github, request } = await this.#requireOpen(workspace);
    const failed = checksOf(request).nodes.filter((check) => stateOfCheck(check) === "failed");
    if (!failed.length) throw new Refusal("conflict", `No check has failed on pull request #${request.number}.`);
    const outputs = failed.map(async (check, index) => {
      const log =
        index < LOGS && (await github.logOf(check).catch((error) => `No log could be read. ${messageOf(error)}`));
      return { ...check, output: log || (check.summary ?? "") };
    });
    return checksPrompt(request.number, await Promise.all(outputs));
  }

  async commentsPrompt(workspace: Workspace, ids: string[]): Promise<string> {
    const { pr } = await this.#requireOpen(workspace);
    const wanted = new Set(ids);
    const comments = pr.comments.filter(({ id }) => wanted.has(id));
    if (comments.length === wanted.size) return commentsPrompt(pr.number, comments);
    throw new Refusal("conflict", "Nothing was sent, as a comment was edited or resolved meanwhile. Read them again.");
  }

  #github({ target }: Checkout): Promise<GitHub> {
    return GitHub.at(target, this.#needs.histories.env);
  }

  async #requireOpen(workspace: Workspace) {
    const checkout = await readCheckout(this.#needs, workspace);
    const { request, pr } = await this.#require(checkout);
    if (!isOpen(pr)) throw new Refusal("conflict", `Pull request #${pr.number} is ${pr.state} already.`);
    return { checkout, request, pr, github: await this.#github(checkout) };
  }

  async #require(checkout: Checkout) {
    const { request, unusable } = await this.#lookUp(checkout, true);
    if (request) return { request, pr: detailsOf(request, checkout.branch) };
    throw new Refusal(unusable ? "unavailable" : "not-found", unusable ?? `${checkout.branch} has no pull request.`);
  }

  #lookUp(checkout: Checkout, fresh: boolean): Promise<Answer> {
    const earlier = this.#recent.get(keyOf(checkout));
    if (earlier && !fresh) return earlier;
    // The answers come in order, so an older one never overwrites a newer one in the record.
    const answer = Promise.allSettled([earlier]).then(() => this.#ask(checkout));
    this.#keep(checkout, answer);
    if (fresh)
      answer.then(
        () => this.#needs.invalidations.publish("pr/get"),
        () => {},
      );
    return answer;
  }

  /** A failure is kept too, so that a rate limit is not made worse. */
  #keep(checkout: Checkout, answer: Promise<Answer>): void {
    const key = keyOf(checkout);
    this.#recent.set(key, answer);
    const forget = () => this.#recent.get(key) === answer && this.#recent.delete(key);
    void Promise.allSettled([answer]).then(() => setTimeout(forget, REUSE_MS).unref());
  }

  async #ask(checkout: Checkout): Promise<Answer> {
    const { workspace, source, target, branch, head } = checkout;
    const { pr } = this.#needs.journal.workspaces.get(workspace.root);
    // A number means another request in another repository, as after `git remote set-url`.
    const isOwn =
      pr?.branch === branch && pr.url.toLowerCase().endsWith(`/${target.path.toLowerCase()}/pull/${pr.number}`);
    try {
      const github = await this.#github(checkout);
      const known = isOwn ? await github.read(pr.number) : undefined;
      const request = known?.state === "OPEN" ? known : ((await github.find(source, branch, head)) ?? known);
      return request ? this.#record(checkout, request) : {};
    } catch (error) {
      if (error instanceof GhUnusable && !(isOwn && isOpen(pr))) return { unusable: error.message };
      throw error;
    }
  }

  #record({ workspace, branch, head, pushed }: Checkout, request: GitHubPullRequest): Answer {
    const { journal, workspaces } = this.#needs;
    const pr = { ...summaryOf(request, branch), includes: [head, pushed].find((id) => includesCommit(request, id)) };
    if (JSON.stringify(pr) !== JSON.stringify(journal.workspaces.get(workspace.root).pr)) {
      journal.workspaces.update(workspace.root, { pr });
      workspaces.changed(workspace);
    }
    return { request };
  }
}

/** A push makes the last answer out of date at once. */
function keyOf({ workspace, branch, target, pushed }: Checkout): string {
  return JSON.stringify([workspace.root, branch, target, pushed]);
}
