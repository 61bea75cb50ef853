// A stand-in for GitHub. It runs each query on GitHub's published schema, over real bare repositories.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { hasPrograms } from "../../scripts/programs.mjs";
import type { World } from "./world.ts";

const require = createRequire(import.meta.url);
const { buildClientSchema, execute, parse, validate } = require("graphql");
const published = (file: string) =>
  readFileSync(new URL(`../../node_modules/@octokit/${file}`, import.meta.url), "utf8");

/** This name leads to loopback, even if `gh` were to ignore the socket that its settings give it. */
export const GITHUB_HOST = "github.localhost";
const TOKEN = "dummy-token";
const LOG_ROUTE = "/repos/{owner}/{repo}/actions/jobs/{job_id}/logs";

export function skipsWithoutGh() {
  if (hasPrograms("gh")) return false;
  console.warn("Skipping the tests of pull requests: gh is not installed. `node scripts/programs.mjs gh` installs it.");
  return true;
}

const list = (all) => (args) => ({
  totalCount: all.length,
  nodes: args.last ? all.slice(-args.last) : all.slice(0, args.first),
  pageInfo: { hasNextPage: false },
});
const user = (login: string) => ({ __typename: "User", id: login, login });

export const remark = (author: string, body: string, more = {}) => ({
  id: crypto.randomUUID(),
  author: user(author),
  body,
  isMinimized: false,
  state: "SUBMITTED",
  ...more,
});

export const thread = (path: string, line: number, remarks, isResolved = false) => ({
  path,
  line,
  isResolved,
  comments: list(remarks),
});

export const status = (context: string, state: string, more = {}) => ({
  __typename: "StatusContext",
  context,
  state,
  ...more,
});

export class StandInGitHub {
  /** This holds the operation's name, or the path, of every request. */
  requests: string[] = [];
  /** These requests broke GitHub's schema or rules. */
  faults: string[] = [];
  /** While this is set, every request fails with it. */
  outage?: { status: number; message: string };
  /** This runs between a merge's arrival and its checks. */
  beforeMerge?: () => void;
  readonly #world: World;
  readonly #repositories = new Map();
  readonly #logs: string[] = [];
  readonly #server = createServer((request, response) => void this.#serve(request, response));
  #schema;

  constructor(world: World) {
    this.#world = world;
  }

  async open() {
    const introspection = JSON.parse(published("graphql-schema/schema.json"));
    this.#schema = buildClientSchema(introspection.data ?? introspection, { assumeValid: true });
    const routes = published("openapi-types/types.d.ts");
    const route = routes.indexOf(`"${LOG_ROUTE}"`);
    expect(routes.slice(route, routes.indexOf("put?", route))).toContain('get: operations["actions/download-job-logs');

    const socket = join(this.#world.root, "github.sock");
    await once(this.#server.listen(socket), "listening");
    const config = join(this.#world.env.HOME, ".config", "gh");
    mkdirSync(config, { recursive: true });
    writeFileSync(join(config, "config.yml"), `version: "1"\nhttp_unix_socket: ${socket}\n`);
    writeFileSync(join(config, "hosts.yml"), `${GITHUB_HOST}:\n  user: me\n  oauth_token: ${TOKEN}\n`);
  }

  close() {
    this.#server.close();
  }

  git(cwd: string, ...args: string[]) {
    const identity = ["-c", "user.name=A", "-c", "user.email=a@example.com"];
    return execFileSync("git", [...identity, ...args], { cwd, env: this.#world.env, stdio: "pipe" })
      .toString()
      .trim();
  }

  commit(cwd: string, file: string, message = `Add ${file}`) {
    writeFileSync(join(cwd, file), `${message}\n`);
    this.git(cwd, "add", file);
    this.git(cwd, "commit", "-qm", message);
    return this.git(cwd, "rev-parse", "HEAD");
  }

  /** Makes a checkout whose `origin` has a forge's address, which git itself replaces with a bare repository. */
  async project({ files = {}, host = GITHUB_HOST } = {}) {
    const cwd = await this.#world.repository(files);
    const name = `shop-${this.#repositories.size}`;
    this.git(cwd, "branch", "-M", "main");
    const repository = this.addRemote(cwd, "origin", `acme/${name}`, host);
    this.git(cwd, "push", "-qu", "origin", "main");
    return Object.assign(repository, { cwd });
  }

  addRemote(cwd: string, remote: string, path: string, host = GITHUB_HOST) {
    const bare = mkdtempSync(join(this.#world.root, "forge-"));
    const address = `https://me:secret@${host}/${path}.git`;
    this.git(bare, "init", "-q", "--bare", "-b", "main");
    this.git(cwd, "remote", "add", remote, address);
    this.git(cwd, "config", `url.${bare}.insteadOf`, address);
    const [owner, name] = path.split("/");
    const repository = { path, owner, name, bare, pulls: [] };
    this.#repositories.set(path, repository);
    return repository;
  }

  /** Returns a check of GitHub Actions. One with no conclusion is still running. */
  job(name: string, conclusion: string | null, log = "") {
    const databaseId = this.#logs.push(log);
    const detailsUrl = `https://${GITHUB_HOST}/job/${databaseId}`;
    const checkSuite = { app: { slug: "github-actions" } };
    return { __typename: "CheckRun", name, conclusion, databaseId, detailsUrl, checkSuite };
  }

  /** A test may change the fields of what this returns. */
  openPull(repository, { headRefName, baseRefName = "main", title = "A change", body = "", draft = false }) {
    const [branch, owner = repository.owner] = headRefName.split(":").reverse();
    const source = this.#repositories.get(`${owner}/${repository.name}`);
    const number = repository.pulls.length + 1;
    const pull = {
      ...{ id: `${repository.path}#${number}`, number, title, body, isDraft: draft, state: "OPEN" },
      ...{ source, headRefName: branch, baseRefName, mergeStateStatus: "CLEAN" },
      ...{ checks: [], comments: [], reviews: [], threads: [] },
    };
    this.git(repository.bare, "rev-parse", "--verify", `refs/heads/${baseRefName}`);
    const head = this.#head(repository, pull);
    if (this.git(repository.bare, "rev-list", "--count", `${baseRefName}..${head}`) === "0")
      throw new Error("No commits");
    repository.pulls.push(pull);
    return pull;
  }

  /** Squashes the request onto its base, and deletes its branch. */
  squash(repository, pull) {
    const git = (...args) => this.git(repository.bare, ...args);
    const base = `refs/heads/${pull.baseRefName}`;
    const tree = git("merge-tree", "--write-tree", base, this.#head(repository, pull));
    git("update-ref", base, git("commit-tree", "-p", base, "-m", pull.title, tree));
    this.git(pull.source.bare, "update-ref", "-d", `refs/heads/${pull.headRefName}`);
    pull.state = "MERGED";
  }

  #head(repository, pull) {
    const ref = `refs/pull/${pull.number}/head`;
    if (pull.state === "OPEN") {
      this.git(repository.bare, "fetch", "-q", pull.source.bare, `+refs/heads/${pull.headRefName}:${ref}`);
    }
    return this.git(repository.bare, "rev-parse", ref);
  }

  #pullNode(repository, pull) {
    const head = this.#head(repository, pull);
    const history = this.git(repository.bare, "rev-list", "--reverse", `${pull.baseRefName}..${head}`).split("\n");
    const statusCheckRollup = pull.checks.length ? { contexts: list(pull.checks) } : null;
    return {
      ...pull,
      url: `https://${GITHUB_HOST}/${repository.path}/pull/${pull.number}`,
      headRefOid: head,
      isCrossRepository: pull.source.path !== repository.path,
      headRepository: { nameWithOwner: pull.source.path },
      headRepositoryOwner: user(pull.source.owner),
      isInMergeQueue: false,
      isMergeQueueEnabled: false,
      repository: () => this.#repositoryNode(repository),
      commits: list(history.map((oid) => ({ commit: { oid, statusCheckRollup } }))),
      comments: list(pull.comments),
      reviews: list(pull.reviews),
      reviewThreads: list(pull.threads),
    };
  }

  #repositoryNode(repository) {
    return {
      id: repository.path,
      owner: user(repository.owner),
      ...{ squashMergeAllowed: true, mergeCommitAllowed: true, rebaseMergeAllowed: false },
      viewerDefaultMergeMethod: "SQUASH",
      pullRequest: ({ number }) => {
        const pull = repository.pulls[number - 1];
        if (!pull) throw new Error(`Could not resolve to a PullRequest with the number of ${number}.`);
        return this.#pullNode(repository, pull);
      },
      pullRequests: (args) => {
        const pulls = repository.pulls.filter(({ headRefName }) => headRefName === args.headRefName).reverse();
        return list(pulls.map((pull) => this.#pullNode(repository, pull)))(args);
      },
    };
  }

  #root() {
    const byId = (id: string) => {
      const [path, number] = id.split("#");
      const repository = this.#repositories.get(path);
      return [repository, repository.pulls[Number(number) - 1]];
    };
    return {
      repository: ({ owner, name }) => this.#repositoryNode(this.#repositories.get(`${owner}/${name}`)),
      createPullRequest: ({ input }) => {
        const repository = this.#repositories.get(input.repositoryId);
        return { pullRequest: this.#pullNode(repository, this.openPull(repository, input)) };
      },
      markPullRequestReadyForReview: ({ input }) => Object.assign(byId(input.pullRequestId)[1], { isDraft: false }),
      // Like GitHub for an administrator, this does not hold a merge to the base's rules.
      mergePullRequest: ({ input }) => {
        const [repository, pull] = byId(input.pullRequestId);
        this.beforeMerge?.();
        if (input.expectedHeadOid && input.expectedHeadOid !== this.#head(repository, pull)) {
          throw new Error("Head branch was modified. Review and try the merge again.");
        }
        pull.mergedBy = input.mergeMethod;
        this.squash(repository, pull);
        return {};
      },
    };
  }

  async #serve(request, response) {
    const reply = (status: number, body: unknown) =>
      response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
    const fault = (message: string) => {
      this.faults.push(message);
      reply(400, { message });
    };
    const { method, url, headers } = request;
    const body = method === "POST" ? await json(request) : undefined;
    this.requests.push(/^\s*(?:query|mutation) (\w+)/.exec(body?.query)?.[1] ?? url);
    if (!headers.host.endsWith(GITHUB_HOST)) return fault(`A request for ${headers.host}`);
    // GitHub serves a log from another host, by a redirect.
    if (url.startsWith("/stored/")) return response.end(this.#logs[Number(url.slice(8)) - 1]);
    if (headers.authorization !== `token ${TOKEN}`) return fault("A request without the token");
    if (this.outage) return reply(this.outage.status, { message: this.outage.message });
    const job = method === "GET" && new RegExp(`^${LOG_ROUTE.replace(/{\w+}/g, "([^/]+)")}$`).exec(url)?.[3];
    if (job) return response.writeHead(302, { location: `http://logs.${GITHUB_HOST}/stored/${job}` }).end();
    if (url !== "/graphql") return fault(`${method} ${url}`);
    const document = parse(body.query);
    const [invalid] = validate(this.#schema, document);
    if (invalid) return fault(invalid.message);
    const result = await execute({
      schema: this.#schema,
      document,
      rootValue: this.#root(),
      variableValues: body.variables,
    });
    if (!result.data) return fault(result.errors[0].message);
    reply(200, result);
  }
}

/** Starts one for a file's world. A test fails if it leads to a request that GitHub's schema does not allow. */
export function sharedGitHub(world: World) {
  const github = new StandInGitHub(world);
  beforeAll(() => github.open());
  afterEach(() => {
    github.outage = undefined;
    github.beforeMerge = undefined;
    expect(github.faults.splice(0)).toEqual([]);
  });
  afterAll(() => github.close());
  return github;
}
