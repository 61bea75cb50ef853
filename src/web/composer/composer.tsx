import { Square } from "lucide-react";
import { useState } from "react";
import { allRules } from "../../core/chat/launch-spec.ts";
import { isWorking } from "../../core/view.ts";
import { DEFAULT_ACCOUNT } from "../../protocol/account.ts";
import { type Chat, nextQueued } from "../../protocol/chat.ts";
import type { ModeOffer } from "../../protocol/host.ts";
import { useHostLink } from "../connection/context.ts";
import { useOffersUpTo } from "../connection/role.ts";
import { useQuery } from "../connection/use-query.ts";
import { chatOverlay } from "../review/chat-overlay.ts";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { useAction } from "../ui/use-action.ts";
import { chatDraft } from "../ui/use-draft.ts";
import { APP_COMMANDS, appCommandIn } from "./app-commands.ts";
import { currentModel, ModelPickers } from "./model-pickers.tsx";
import { ownCommandIn } from "./own-command.ts";
import { PromptBox } from "./prompt-box.tsx";
import { UsageMeter } from "./usage-meter.tsx";
import { useHeadStart } from "./use-head-start.ts";
import { useMessage } from "./use-message.ts";

const AccountPicker = onDemand(() => import("./account-picker.tsx"));

const SendLaterDialog = onDemand(() => import("../schedules/send-later-dialog.tsx"));
const OptionsPicker = onDemand(() => import("./options-picker.tsx"));

/** The pickers show only what the host reports, so a choice appears once it is in force. */
export function Composer({ chat, offers, steers }: { chat: Chat; offers: ModeOffer[]; steers: boolean }) {
  const { client, outbox } = useHostLink();
  const message = useMessage(chatDraft(chat.id));
  const action = useAction();
  const [isTiming, setTiming] = useState(false);
  const details = useQuery("agent/details", { agent: chat.agent, account: chat.account }).value;
  const folder = useQuery("folder/inspect", { path: chat.cwd, agent: chat.agent, account: chat.account }).value;
  const allowed = useOffersUpTo(chat.mode, chat.reviews ? offers.filter(({ mode }) => mode === "plan") : offers);
  const { inspectable, hasAccounts } = useQuery("agent/list", {}).value?.find(({ id }) => id === chat.agent) ?? {};
  const model = currentModel(details?.models ?? [], chat.model);
  const options = (chat.options ?? details?.options ?? []).filter(
    ({ models }) => !models || models.includes(model?.id ?? ""),
  );
  const rules = allRules(chat);
  const working = isWorking(chat);
  const target = { chat: chat.id };
  const ownCommand = ownCommandIn(message);
  const runs = ownCommand !== undefined;
  const sleeps = !chat.agentPid && !working && !chat.terminal;
  const choices = [chat.mode, chat.model, chat.effort, chat.options, chat.extraFolders, rules, chat.skippedConfig];
  useHeadStart(
    runs ? "" : message.text,
    chat.id,
    choices,
    sleeps ? () => client.call("typing/chat", target) : undefined,
  );

  const queues = working && !chat.onlySubagents && (!chat.resumesAt || !!nextQueued(chat.queue));
  const send = (steer: boolean) =>
    action.run(async () => {
      const command = inspectable && !message.attachments.length && appCommandIn(message.text);
      if (runs) await client.call("run/start", { ...target, command: ownCommand });
      else if (command) await command(client, chat);
      else outbox.send({ ...target, prompt: message.text, attachments: message.attachments, steer });
      message.clear();
    });

  return (
    <>
      <ActionError action={action} />
      {isTiming && <SendLaterDialog chat={chat.id} message={message} onClose={() => setTiming(false)} />}
      <PromptBox
        message={message}
        agent={chat.agent}
        cwd={chat.cwd}
        chat={chat.id}
        appCommands={inspectable ? APP_COMMANDS : undefined}
        runs={runs}
        blocked={runs && (!ownCommand || action.busy)}
        onSend={() => send(false)}
        onLater={() => setTiming(true)}
        onSteer={!runs && queues && steers && !chat.terminal ? () => send(true) : undefined}
        placeholder={chat.terminal ? "Send a message to take over" : queues ? "Queue a message" : "Send a message"}
        modes={{
          mode: chat.mode,
          offers: allowed,
          ownRules: folder?.allowRules,
          chatRules: chat.rules,
          projectRules: chat.project?.rules,
          extraFolders: chat.extraFolders,
          // Choosing a timed level again would take its limit away, which a stray tap must not.
          onPick: (mode) =>
            (mode !== chat.mode || !chat.timeLimits) &&
            action.run(() => client.call("chat/setMode", { ...target, mode })),
          actions: [
            { name: "With a time limit…", run: () => chatOverlay.set("limit") },
            ...(rules.length ? [{ name: "Revoke a rule…", run: () => chatOverlay.set("ledger") }] : []),
          ],
        }}
        usage={<UsageMeter chat={chat} onContext={inspectable ? () => chatOverlay.set("context") : undefined} />}
        pickers={
          chat.terminal ? (
            <span className="truncate p-2 text-sm text-muted">{chat.model ?? "The terminal's model"}</span>
          ) : (
            <>
              {details?.models.length !== 0 && (
                <ModelPickers
                  models={details?.models ?? []}
                  model={chat.model}
                  effort={chat.effort}
                  onModel={(model) => action.run(() => client.call("chat/configure", { ...target, model }))}
                  onEffort={(effort) => action.run(() => client.call("chat/configure", { ...target, effort }))}
                />
              )}
              {options.length > 0 && (
                <OptionsPicker
                  options={options}
                  onPick={(option, value) =>
                    action.run(() => client.call("chat/configure", { ...target, option: { id: option, value } }))
                  }
                />
              )}
            </>
          )
        }
        stop={
          working && (
            <Button
              square
              aria-label="Stop"
              title="Stop"
              onClick={() => action.run(() => client.call("chat/interrupt", { ...target, pauseQueue: true }))}
            >
              <Square className="size-3 fill-current" />
            </Button>
          )
        }
      />
      {(hasAccounts || chat.account) && (
        <AccountPicker
          agent={chat.agent}
          path={chat.project?.path}
          account={chat.account ?? DEFAULT_ACCOUNT}
          action={action}
          onPick={(account) => action.run(() => client.call("chat/setAccount", { ...target, account }))}
        />
      )}
    </>
  );
}
