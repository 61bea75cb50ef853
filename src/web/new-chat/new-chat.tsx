import { useState } from "react";
import type { Chat } from "../../protocol/chat.ts";
import type { AgentInfo } from "../../protocol/host.ts";
import { promptProblem } from "../../protocol/limits.ts";
import type { Mode } from "../../protocol/mode.ts";
import { pullRequestNumber } from "../../protocol/project-start.ts";
import type { AgentAndModel } from "../attempts/agent-choice.tsx";
import { ModelPickers } from "../composer/model-pickers.tsx";
import { PromptBox } from "../composer/prompt-box.tsx";
import { useHeadStart } from "../composer/use-head-start.ts";
import { useMessage } from "../composer/use-message.ts";
import { useConnection, useHostLink } from "../connection/context.ts";
import { useMay, useOffersUpTo } from "../connection/role.ts";
import { RoleNote } from "../connection/role-gate.tsx";
import { useQuery } from "../connection/use-query.ts";
import { HostSwitch } from "../shell/host-switch.tsx";
import { Link, SESSIONS_PATH } from "../shell/route.tsx";
import { ScreenHeader } from "../shell/screen-header.tsx";
import { withTilde } from "../text/paths.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { Callout } from "../ui/callout.tsx";
import { Checkbox } from "../ui/checkbox.tsx";
import { Hint } from "../ui/hint.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Picker } from "../ui/picker.tsx";
import { readDraft, useChoices, useDraft } from "../ui/use-draft.ts";
import type { Unattended } from "../unattended/start-choices.tsx";
import { FolderPicker, recentFolders } from "./folder-picker.tsx";
import { TrustQuestion } from "./trust-question.tsx";
import { useChatStart } from "./use-chat-start.ts";
import { WorkspacePicker } from "./workspace-picker.tsx";
import type { WorktreeChoice } from "./worktree-options.tsx";

const FailedSchedules = onDemand(() => import("../schedules/failed-schedules.tsx"));

const WorktreeOptions = onDemand(() => import("./worktree-options.tsx"));

const FoldersPanel = onDemand(() => import("../panels/folders-panel.tsx"));

const CommandsQuestion = onDemand(() => import("../commands/commands-question.tsx"));

const AccountPicker = onDemand(() => import("../composer/account-picker.tsx"));

const StartChoices = onDemand(() => import("../unattended/start-choices.tsx"));

const MoreAttempts = onDemand(() => import("../attempts/more-attempts.tsx"));

/** This holds only what the person picked. The host decides the rest as the chat starts, from the settings of that moment. */
type Choices = Unattended & {
  agent: string;
  mode: Mode;
  model: string;
  effort: string;
  account: string;
  worktree: boolean;
  /** Branches hold only for the project that has them. */
  branches: WorktreeChoice & { project: string };
  extraFolders: string[];
  rivals: AgentAndModel[];
};

export function NewChat({ chats }: { chats: Chat[] }) {
  const { value: agents, error } = useQuery("agent/list", {});
  const mayDrive = useMay("drive");
  // Without the host there is no list of agents, but the draft can still be read and written.
  const [wasOffline, setWasOffline] = useState(false);
  if (useConnection().status === "offline" && !wasOffline) setWasOffline(true);
  return (
    <>
      <ScreenHeader />
      <div className="min-h-0 flex-1 overflow-y-auto">
        <div className="column flex flex-col gap-3 pt-4 pb-6 md:pt-[16vh]">
          <h1 className="mb-2 text-2xl font-semibold tracking-tight">What shall we work on?</h1>
          <HostSwitch />
          {!mayDrive && <RoleNote action="start a chat" />}
          {error && <Callout tone="danger">{error}</Callout>}
          {mayDrive && (agents || wasOffline) && <Form known={agents ?? []} chats={chats} />}
          {/* Without chats, this screen stands in for Home. */}
          {!chats.length && <FailedSchedules />}
          {!chats.length && (
            <Link href={SESSIONS_PATH} className="self-start px-1 py-2 text-sm text-accent hover:underline">
              Or continue a session from your terminal
            </Link>
          )}
        </div>
      </div>
    </>
  );
}

function worktreeParams({ base, name, existing, pr }: WorktreeChoice) {
  if (pr !== undefined) {
    const number = pullRequestNumber(pr);
    if (!number) throw new Error("Give the pull request's number, such as 12.");
    return { worktree: true, pr: number };
  }
  return existing ? { worktree: true, branch: existing } : { worktree: true, base, branch: name?.trim() || undefined };
}

function Form({ known, chats }: { known: AgentInfo[]; chats: Chat[] }) {
  const { client, key: host } = useHostLink();
  const { chosen, choose, clear } = useChoices<Choices>(`new.${host}`);
  const { demo, homeFolder = "" } = useConnection().host ?? {};
  const recent = recentFolders(chats, demo?.cwd);
  // Kept with the message, which after a reload would otherwise go to another folder.
  const [path, setPath] = useDraft(`folder.${host}`, withTilde(homeFolder, recent[0] ?? ""));
  const cwd = path.trim();
  const points = useQuery("project/startingPoints", cwd ? { path: cwd } : undefined).value;
  const last = points?.lastChoices;
  const [lastAgent] = useState(chats[0]?.agent);
  const agents = known.filter(({ missing }) => !missing);
  const agent = agents.find(({ id }) => id === (chosen.agent ?? last?.agent ?? lastAgent)) ?? known[0];
  const preferred = useQuery("account/list", agent?.hasAccounts && cwd ? { agent: agent.id, path: cwd } : undefined)
    .value?.preferred;
  const named = agent?.hasAccounts && chosen.agent === agent.id ? chosen.account : undefined;
  const account = named ?? preferred;
  const details = useQuery("agent/details", agent && { agent: agent.id, account });
  const isOffered =
    last?.agent === agent?.id && (!last?.model || details.value?.models.some(({ id }) => id === last.model));
  const remembered = isOffered ? { model: last?.model, effort: last?.effort } : {};
  // A mode, model or effort holds only for the agent that offered it.
  const { mode, model, effort }: Partial<Choices> = chosen.agent === agent?.id ? chosen : remembered;
  const pick = (change: Partial<Choices>) => choose({ agent: agent?.id, mode, model, effort, ...change });
  const worktree = chosen.worktree ?? last?.worktree ?? !!demo;
  const lastBase = points?.branches.find(({ name }) => name === last?.base)?.name;
  const branches: WorktreeChoice =
    chosen.branches && chosen.branches.project === points?.project ? chosen.branches : { base: lastBase };
  const rivals = (worktree && !branches.existing && branches.pr === undefined && chosen.rivals) || [];
  const takesFolders = useMay("person") && agent?.takesExtraFolders;
  const extraFolders = (takesFolders && chosen.extraFolders) || [];
  const [wantsMore, setWantsMore] = useState(false);
  // What has been chosen is never out of sight.
  const showsMore = wantsMore || rivals.length > 0 || extraFolders.length > 0 || !!chosen.budget;
  const [isAddingFolders, setAddingFolders] = useState(false);
  // The words go along to another host. Files that were uploaded to this one can't.
  const message = useMessage(`new.${host}`, demo?.prompt, "new");
  const { text } = message;
  const [askTrust, setAskTrust] = useState(false);
  const {
    action: starting,
    send,
    isWaiting,
    stopWaiting,
  } = useChatStart(({ prompt }) => {
    // Anything that was typed since Send is the draft of another chat.
    if (![prompt, ""].includes(readDraft("new"))) return;
    message.clear();
    setPath("");
    clear();
  });
  const folder = useQuery("folder/inspect", cwd && agent ? { path: cwd, agent: agent.id, account } : undefined).value;
  const offers = useOffersUpTo(agent?.defaultMode ?? "ask", agent?.modes ?? []);
  const problem = details.value?.problem;
  const launch = { cwd, agent: agent?.id, mode, model, effort, account: named };
  // A worktree's folder does not exist before Send.
  const isPlaced = cwd && !extraFolders.length && !(worktree && folder?.inRepository);
  const defaults = [agent?.defaultMode, agent?.defaultModel, agent?.defaultEffort, preferred];
  useHeadStart(
    text,
    cwd,
    [launch, defaults],
    isPlaced && agent ? () => client.call("typing/newChat", { ...launch, agent: agent.id }) : undefined,
  );

  function changePath(next: string) {
    setPath(next);
    setAskTrust(false);
  }

  async function start(trust?: boolean) {
    if (!agent) return;
    const fault = cwd ? promptProblem(text) : "Choose the folder that the agent should work in.";
    if (fault) throw new Error(fault);
    const { path, config, trusted, inRepository } = await client.call("folder/inspect", {
      path: cwd,
      agent: agent?.id,
    });
    // A chat that already runs here without the configuration has had its answer, and offers Trust itself.
    const declined = chats.some((chat) => chat.cwd === path && chat.skippedConfig.length);
    if (config.length && !trusted && !declined && trust === undefined) return setAskTrust(true);

    const attachments = message.attachments.map(({ id }) => id);
    await send({
      ...launch,
      cwd: path,
      extraFolders,
      trust,
      ...(worktree && inRepository && worktreeParams(branches)),
      check: chosen.check ? {} : undefined,
      budget: chosen.budget,
      // The other attempts take the mode that the form shows, as their own defaults may be wider.
      ...(inRepository &&
        rivals.length > 0 && {
          mode: mode ?? agent.defaultMode,
          attempts: [{ agent: agent.id, model, effort, account: named }, ...rivals],
          ...{ model: undefined, effort: undefined, account: undefined },
        }),
      remember: true,
      prompt: text,
      attachments,
    });
  }

  return (
    <>
      <FolderPicker path={path} recent={recent} home={homeFolder} onPath={changePath} />
      <PromptBox
        tall
        message={message}
        agent={agent?.id ?? ""}
        cwd={folder?.path}
        onSend={() => starting.run(start)}
        blocked={starting.busy || askTrust || isWaiting || !agent}
        modes={
          agent && {
            mode: mode ?? agent.defaultMode,
            offers,
            ownRules: folder?.allowRules,
            onPick: (next) => pick({ mode: next }),
          }
        }
        placeholder={`Give ${agent?.name ?? "the agent"} a task`}
        pickers={
          agent && (
            <>
              <Picker
                label="Agent"
                value={agent.id}
                fallback={agent.name}
                options={agents.map(({ id, name }) => ({ value: id, name }))}
                onPick={(id) => {
                  if (id === agent.id) return;
                  choose({ agent: id, mode: undefined, model: undefined, effort: undefined, account: undefined });
                  setAskTrust(false);
                }}
              />
              {details.value?.models.length !== 0 && (
                <ModelPickers
                  models={details.value?.models ?? []}
                  model={model ?? agent.defaultModel ?? null}
                  effort={effort ?? agent.defaultEffort ?? null}
                  hasSavedEffort={!!agent.defaultEffort}
                  onModel={(next) => pick({ model: next, effort: undefined })}
                  onEffort={(next) => pick({ effort: next ?? undefined })}
                />
              )}
            </>
          )
        }
      />
      {agent && account && (
        <AccountPicker
          agent={agent.id}
          path={cwd}
          account={account}
          action={starting}
          onPick={(next) => pick({ account: next })}
        />
      )}
      {(folder ? folder.inRepository : worktree) && (
        <div className="flex min-h-8 flex-wrap items-center justify-between gap-x-3">
          <Checkbox checked={worktree} onChecked={(next) => choose({ worktree: next })} className="px-1 text-muted">
            Work in a new worktree and branch
          </Checkbox>
          {!worktree && points && (
            <WorkspacePicker
              points={points}
              home={homeFolder}
              onPath={(next) => {
                choose({ worktree: false });
                changePath(next);
              }}
            />
          )}
        </div>
      )}
      {worktree && folder?.inRepository && points && (
        <WorktreeOptions
          points={points}
          choice={branches}
          onChoice={(next) => choose({ branches: { ...next, project: points.project } })}
        />
      )}
      {folder && <StartChoices path={folder.path} choice={chosen} showsBudget={showsMore} onChoice={choose} />}
      {!showsMore && (
        <button
          type="button"
          onClick={() => setWantsMore(true)}
          className="self-start px-1 text-sm text-muted hover:underline pointer-coarse:min-h-11"
        >
          More options
        </button>
      )}
      {showsMore && worktree && folder?.inRepository && agent && !branches.existing && branches.pr === undefined && (
        <MoreAttempts first={agent.id} rivals={rivals} onRivals={(next) => choose({ rivals: next })} />
      )}
      {showsMore && takesFolders && (
        <button
          type="button"
          onClick={() => setAddingFolders(true)}
          className="self-start px-1 text-left text-sm text-muted wrap-anywhere hover:underline pointer-coarse:min-h-11"
        >
          {extraFolders.length
            ? `Also in ${extraFolders.map((each) => withTilde(homeFolder, each)).join(", ")}`
            : "Extra folders…"}
        </button>
      )}
      {isAddingFolders && agent && (
        <FoldersPanel
          folders={extraFolders}
          onAdd={async (typed) => {
            const added = await client.call("folder/inspect", { path: typed, agent: agent.id });
            choose({ extraFolders: [...new Set([...extraFolders, added.path])] });
          }}
          onRemove={async (removed) => choose({ extraFolders: extraFolders.filter((each) => each !== removed) })}
          onClose={() => setAddingFolders(false)}
        />
      )}
      {worktree && folder?.inRepository && <CommandsQuestion path={folder.path} />}
      {askTrust && folder && (
        <TrustQuestion folder={folder} busy={starting.busy} onAnswer={(trust) => starting.run(() => start(trust))} />
      )}
      {isWaiting && (
        <Callout tone="info" actions={<Button onClick={stopWaiting}>Stop waiting</Button>}>
          The host has not replied, so the chat may have started. It opens when the host is back.
        </Callout>
      )}
      <ActionError action={starting} />
      {problem && (
        <Callout tone="warn" actions={<Button onClick={details.refresh}>Check again</Button>}>
          <p className="font-medium">{problem.message}</p>
          <p>
            <Hint text={problem.fix} />
          </p>
          {agent === known[0] && !problem.fix.includes("reins demo") && (
            <p>
              <Hint text="To look around without a key, run `reins demo`." />
            </p>
          )}
        </Callout>
      )}
      {demo && (
        <p className="px-1 text-sm text-muted">
          In this demo the model's words are a script, whatever you type. The agent, its tools and your approvals are
          real, in a sample repository.
        </p>
      )}
    </>
  );
}
