import { randomUUID } from "node:crypto";
import { join, relative, sep } from "node:path";
import {
  CHANGE_LIMITS,
  type ChangedFile,
  countFiles,
  type DiffSummary,
  type FilePatch,
  type FileText,
} from "../../protocol/changes.ts";
import type { CommitResult } from "../../protocol/commit.ts";
import { writeValues } from "../../protocol/json-stream.ts";
import type { Picture } from "../../protocol/picture.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { type FileChoice, type GitChanges, type GitView, type Revert, WITHHELD } from "../../protocol/review.ts";
import type { Stream } from "../../protocol/stream.ts";
import type { Workspace } from "../../protocol/workspace.ts";
import { findBase } from "../../workspace/base.ts";
import { commit, requireMayCommit, stalePreview } from "../../workspace/commit.ts";
import { prepareChoice } from "../../workspace/commit-choice.ts";
import { type ComparedFile, type Comparison, compare, finderOf, patchOfFile } from "../../workspace/comparison.ts";
import { diffsOf, sidesOf, textOf } from "../../workspace/diffs.ts";
import { untrustedPrograms } from "../../workspace/repository.ts";
import { Reverts } from "../../workspace/reverts.ts";
import { ScratchObjects } from "../../workspace/scratch-objects.ts";
import { Store } from "../../workspace/store.ts";
import type { LiveChat } from "../chats/live-chat.ts";
import { appendNotice } from "../chats/notices.ts";
import type { Caller } from "../rpc/caller.ts";
import type { Services } from "../rpc/handler.ts";
import { announceCommit } from "./commits.ts";
import { type ComparisonCache, Comparisons } from "./comparisons.ts";
import { recordedPicture } from "./recorded-picture.ts";

const NAMED_FILES = 50;

const reviews = new WeakMap<Services, GitReview>();

type ShownFile = Omit<FileChoice, "hunks"> & { view: GitView };

/** This is one request's workspace. `compare` looks at it afresh. */
type Scope = ComparisonCache & {
  workspace: Workspace;
  trusted: boolean;
  mayReadFolder: boolean;
  compare(view: GitView, mostFiles?: number): Promise<Comparison & { base?: string }>;
};

/** Shows how a chat's workspace differs from git's history, and commits or reverts what was shown. */
export class GitReview {
  readonly #services: Services;
  readonly #comparisons: Comparisons;
  readonly #reverts: Reverts;

  /** A host has one, as it owns the folder of comparisons. */
  static of(services: Services): GitReview {
    const review = reviews.get(services) ?? new GitReview(services);
    reviews.set(services, review);
    return review;
  }

  private constructor(services: Services) {
    this.#services = services;
    this.#comparisons = new Comparisons(join(services.paths.home, "comparisons"));
    this.#reverts = new Reverts(join(services.paths.home, "reverts"), services.histories.env);
  }

  list(chat: LiveChat, view: GitView, caller: Caller): Promise<GitChanges> {
    return this.#inScope(chat, caller, async (scope) => {
      const { files, more, head, branch, base } = await scope.compare(view);
      const folder = relative(scope.workspace.root, chat.state.cwd).replaceAll(sep, "/");
      const listed = files.map((each) => listedAs(each, scope));
      return { files: listed, more, head, branch, base, prefix: folder && `${folder}/` };
    });
  }

  patch(chat: LiveChat, shown: ShownFile, caller: Caller): Promise<FilePatch> {
    return this.#withFile(chat, shown, caller, patchOfFile);
  }

  /** Answers once the files are known, and goes on to write them all. Their objects are kept until that has ended. */
  diff(chat: LiveChat, request: { view: GitView; patches: boolean; stream: Stream }, caller: Caller) {
    return new Promise<DiffSummary>((answer, refuse) => {
      this.#inScope(chat, caller, async (scope) => {
        const { objects, files, more } = await scope.compare(request.view, CHANGE_LIMITS.files);
        answer({ more, incomplete: false });
        const listed = files.map((each) => ({ ...each, file: listedAs(each, scope) }));
        await writeValues(request.stream, diffsOf(objects, listed, request.patches));
      }).catch(refuse);
    });
  }

  text(chat: LiveChat, shown: ShownFile, caller: Caller): Promise<FileText> {
    return this.#withFile(chat, shown, caller, ({ objects }, file) => textOf(objects, sidesOf(file)[1]));
  }

  picture(
    chat: LiveChat,
    { side, ...shown }: ShownFile & { side: "before" | "after" },
    caller: Caller,
  ): Promise<Picture> {
    return this.#withFile(chat, shown, caller, ({ objects }, file) => {
      const readAll = (ids: string[]) => Promise.all(ids.map((id) => objects.read(id, CHANGE_LIMITS.fileBytes)));
      return recordedPicture({ readAll }, shown.path, sidesOf(file)[side === "before" ? 0 : 1]);
    });
  }

  /** Commits exactly these files and hunks of the Uncommitted view, onto that commit and branch, or nothing. */
  commit(
    chat: LiveChat,
    request: { files: FileChoice[]; message: string; head: string; branch: string },
    caller: Caller,
  ): Promise<CommitResult> {
    const { workspaces, histories } = this.#services;
    return this.#changing(chat, caller, async (scope) => {
      const repository = await workspaces.repository(scope.workspace);
      await requireMayCommit(repository, scope.trusted);
      const comparison = await scope.compare("uncommitted");
      if (comparison.head !== request.head || comparison.branch !== request.branch) throw stalePreview();
      const prepared = await prepareChoice(comparison, request.files, async () => {
        const store = new Store(join(scope.folder, randomUUID()), histories.env);
        await store.open();
        return store;
      });
      return announceCommit(chat, await commit(repository, prepared, request.message), request.message);
    });
  }

  revert(chat: LiveChat, view: GitView, files: FileChoice[], caller: Caller): Promise<Revert> {
    return this.#changing(chat, caller, async (scope) => {
      const comparison = await scope.compare(view);
      const filters = scope.trusted ? [] : await comparison.objects.repository.programSettings();
      const needed = filters.filter((key) => key.startsWith("filter."));
      if (needed.length) throw untrustedPrograms("A revert", needed);
      return this.#write(chat, scope, caller, "Reverted", () => this.#reverts.revert(comparison, files));
    });
  }

  restore(chat: LiveChat, id: string, caller: Caller): Promise<Revert> {
    return this.#changing(chat, caller, (scope) =>
      this.#write(chat, scope, caller, "Put back", () => this.#reverts.restore(scope.workspace.root, id)),
    );
  }

  async reverts(chat: LiveChat): Promise<Revert[]> {
    return this.#reverts.list((await this.#services.workspaces.of(chat.state)).root);
  }

  /** Runs a write to the disk as no chat's own call, and tells the chat and its agent. */
  async #write(chat: LiveChat, { workspace }: Scope, { actor }: Caller, verb: string, work: () => Promise<Revert>) {
    const { histories, journal, invalidations } = this.#services;
    const call = histories.begin({ chat: "", cwd: workspace.root });
    const done = await work().finally(() => {
      histories.end(call);
      invalidations.publish("review/reverts");
    });
    const named = done.paths.slice(0, NAMED_FILES);
    const text = `${verb} changes to ${countFiles(done.paths.length)}`;
    appendNotice(chat, { text, detail: [`By ${actor.name}`, ...named].join("\n") });
    // A name can't close the tag that an agent gets this in.
    const quoted = JSON.stringify(named).replaceAll("<", "\\u003c");
    const note = `The user ${verb.toLowerCase()} changes to these files. Read them again before you rely on them: ${quoted}`;
    journal.changes.addNote(chat.state.id, note);
    return done;
  }

  #changing<Result>(chat: LiveChat, caller: Caller, work: (scope: Scope) => Promise<Result>): Promise<Result> {
    const { workspaces } = this.#services;
    return this.#inScope(chat, caller, (scope) =>
      workspaces.inTurn(scope.workspace.root, () => work(scope)).finally(() => workspaces.changed(scope.workspace)),
    );
  }

  #withFile<Result>(
    chat: LiveChat,
    shown: ShownFile,
    caller: Caller,
    work: (comparison: Comparison, file: ComparedFile) => Promise<Result>,
  ): Promise<Result> {
    return this.#inScope(chat, caller, async (scope) => {
      const { comparison, file } = await asListed(scope, shown);
      return work(comparison, file);
    });
  }

  async #inScope<Result>(chat: LiveChat, caller: Caller, work: (scope: Scope) => Promise<Result>): Promise<Result> {
    const { workspaces, folders, journal, histories } = this.#services;
    const { cwd, agent } = chat.state;
    const workspace = await workspaces.of(chat.state);
    const { trusted } = await folders.inspect(cwd, agent);
    const mayReadFolder = caller.may("answer");
    // An agent can add a filter to the repository's settings, and must not get the host to run it.
    const runsFilters = trusted && mayReadFolder;
    return this.#comparisons.use(`${runsFilters} ${workspace.root}`, (cache) => {
      async function compareAfresh(view: GitView, mostFiles?: number) {
        const repository = await workspaces.repository(workspace);
        const [objects, base] = await Promise.all([
          ScratchObjects.open(repository, cache.folder, runsFilters),
          view === "branch" ? findBase(repository, journal.workspaces.get(workspace.root).base) : undefined,
        ]);
        if (view === "branch" && !base) {
          throw new Refusal("not-found", "This repository has no base branch, such as main, to compare with.");
        }
        const comparison = await compare(objects, base, histories.dataFolder, mostFiles);
        if (!mostFiles) cache.latest.set(view, comparison);
        return { ...comparison, base: base?.branch };
      }
      return work({ ...cache, workspace, trusted, mayReadFolder, compare: compareAfresh });
    });
  }
}

/** Finds a file as it was listed, in the latest comparison if that has it. */
async function asListed(scope: Scope, shown: ShownFile) {
  const known = scope.latest.get(shown.view);
  const comparison = known && finderOf(known)(shown) ? known : await scope.compare(shown.view);
  if (comparison.files.some((each) => each.file.path === shown.path && isWithheld(each, scope))) {
    throw new Refusal("forbidden", WITHHELD);
  }
  const file = finderOf(comparison)(shown);
  if (!file) throw new Refusal("conflict", `${shown.path} has changed since it was listed. Look at it again.`);
  return { comparison, file };
}

function listedAs(compared: ComparedFile, scope: Scope): ChangedFile {
  // A version is made of the content's hash, against which a guess could be checked.
  return isWithheld(compared, scope) ? { ...compared.file, version: "withheld", withheld: true } : compared.file;
}

/** An untracked file can hold what no chat has shown, such as a key. */
function isWithheld({ parts }: ComparedFile, { mayReadFolder }: Scope): boolean {
  return !mayReadFolder && parts.some(({ isUntracked }) => isUntracked);
}
