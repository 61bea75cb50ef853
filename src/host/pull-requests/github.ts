import { z } from "zod";
import type { MergeMethod } from "../../protocol/pull-request.ts";
import { messageOf, Refusal } from "../../protocol/refusal.ts";
import type { Environment } from "../../workspace/git.ts";
import { type ForgeRepository, ownerOf } from "./forge.ts";
import { Gh } from "./gh.ts";
import {
  type GitHubCheck,
  type GitHubPullRequest,
  listOf,
  PULL_REQUEST,
  PULL_REQUEST_FRAGMENTS,
} from "./github-schema.ts";

type NewRequest = {
  source: ForgeRepository;
  branch: string;
  base: string;
  title: string;
  body: string;
  draft: boolean;
};

const CANDIDATE = z.object({
  number: z.number(),
  state: z.string(),
  headRefOid: z.string(),
  headRepositoryOwner: z.object({ login: z.string() }).nullable(),
});

/** This is one repository on GitHub, as the person's `gh` reaches it. */
export class GitHub {
  readonly #gh: Gh;
  readonly #repository: ForgeRepository;

  private constructor(gh: Gh, repository: ForgeRepository) {
    this.#gh = gh;
    this.#repository = repository;
  }

  static async at(repository: ForgeRepository, env: Environment): Promise<GitHub> {
    return new GitHub(await Gh.for(repository.host, env), repository);
  }

  async read(number: number): Promise<GitHubPullRequest> {
    const query = `query Read($owner: String!, $name: String!, $number: Int!) {
      repository(owner: $owner, name: $name) { pullRequest(number: $number) { ...Request } }
    } ${PULL_REQUEST_FRAGMENTS}`;
    return (await this.#ask(query, { number }, z.object({ pullRequest: PULL_REQUEST }))).pullRequest;
  }

  /** Returns the branch's open request, or one that ended at `head`. Names are reused, and forks have their own. */
  async find(source: ForgeRepository, branch: string, head: string): Promise<GitHubPullRequest | undefined> {
    const query = `query Find($owner: String!, $name: String!, $branch: String!) {
      repository(owner: $owner, name: $name) {
        owner { login }
        pullRequests(headRefName: $branch, first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
          nodes { number state headRefOid headRepositoryOwner { login } }
        }
      }
    }`;
    const answer = z.object({ owner: z.object({ login: z.string() }), pullRequests: listOf(CANDIDATE) });
    const { owner, pullRequests } = await this.#ask(query, { branch }, answer);
    // A remote's address keeps the old owner of a repository that was transferred.
    const login = (source.path === this.#repository.path ? owner.login : ownerOf(source)).toLowerCase();
    const own = pullRequests.nodes.filter((each) => each.headRepositoryOwner?.login.toLowerCase() === login);
    const found = own.find(({ state }) => state === "OPEN") ?? own.find(({ headRefOid }) => headRefOid === head);
    return found && this.read(found.number);
  }

  async create({ source, branch, base, title, body, draft }: NewRequest): Promise<GitHubPullRequest> {
    const identify =
      "query Identify($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { id } }";
    const { id } = await this.#ask(identify, {}, z.object({ id: z.string() }));
    const headRefName = source.path === this.#repository.path ? branch : `${ownerOf(source)}:${branch}`;
    const data = await this.#gh.graphql(
      `mutation Create($input: CreatePullRequestInput!) {
        createPullRequest(input: $input) { pullRequest { ...Request } }
      } ${PULL_REQUEST_FRAGMENTS}`,
      { input: { repositoryId: id, baseRefName: base, headRefName, title, body, draft } },
    );
    return parse(z.object({ createPullRequest: z.object({ pullRequest: PULL_REQUEST }) }), data).createPullRequest
      .pullRequest;
  }

  async markReady({ id }: GitHubPullRequest): Promise<void> {
    await this.#gh.graphql(
      "mutation Ready($id: ID!) { markPullRequestReadyForReview(input: { pullRequestId: $id }) { clientMutationId } }",
      { id },
    );
  }

  /** The bare API would let an administrator skip the base's rules unasked, and `gh pr merge` does not. */
  async merge(number: number, head: string, method: MergeMethod): Promise<void> {
    const { host, path } = this.#repository;
    const flags = [`--repo=${host}/${path}`, `--${method}`, `--match-head-commit=${head}`];
    await this.#gh.run(["pr", "merge", String(number), ...flags]);
  }

  /** Only GitHub Actions keeps logs on GitHub. The id of its check is also that of its job. */
  async logOf({ checkSuite, databaseId }: GitHubCheck): Promise<string | undefined> {
    if (checkSuite?.app?.slug !== "github-actions" || !databaseId) return undefined;
    const path = `repos/${this.#repository.path}/actions/jobs/${databaseId}/logs`;
    // A newer `gh` prints a coloured log only with this flag, which an older one does not know.
    const flag = "--allow-escape-sequences";
    return this.#gh
      .api(path)
      .catch((error) => (messageOf(error).includes(flag) ? this.#gh.api(path, flag) : Promise.reject(error)));
  }

  async #ask<Answer>(query: string, variables: object, answer: z.ZodType<Answer>): Promise<Answer> {
    const [owner, name] = this.#repository.path.split("/");
    const data = await this.#gh.graphql(query, { owner, name, ...variables });
    return parse(z.object({ repository: answer }), data).repository;
  }
}

function parse<Answer>(answer: z.ZodType<Answer>, data: unknown): Answer {
  const parsed = answer.safeParse(data);
  if (parsed.success) return parsed.data;
  throw new Refusal("unavailable", `GitHub's answer could not be read. ${z.prettifyError(parsed.error)}`);
}
