import { MessageCircleQuestionMark } from "lucide-react";
import { useId } from "react";
import type { Answer, Question, QuestionRequest } from "../../protocol/request.ts";
import { ExactBlock, spellHidden } from "../text/exact.tsx";
import { Scrollable } from "../text/scrollable.tsx";
import { Button } from "../ui/button.tsx";
import { TextInput } from "../ui/text-field.tsx";
import { useDraft } from "../ui/use-draft.ts";
import { Card, type CardProps } from "./card.tsx";
import { YES_KEYS } from "./keys.ts";

type Reply = { picked: string[]; typed: string };

export function QuestionCard({ request, draft: draftName, busy, onAnswer }: CardProps<QuestionRequest>) {
  const [draft, setDraft] = useDraft(`answers.${draftName}`);
  const replies: Reply[] = draft ? JSON.parse(draft) : request.questions.map(defaultReply);
  const answer = async (given: Answer) => (await onAnswer(given)) && setDraft("");
  const choices = replies.map(({ picked, typed }) => (typed.trim() ? [...picked, typed.trim()] : picked));
  const complete = choices.every((choice) => choice.length);
  const submit = () => complete && answer({ type: "choose", choices });
  const actions = (
    <>
      <Button look="quiet" onClick={() => answer({ type: "deny" })}>
        Skip and stop
      </Button>
      <Button
        look="primary"
        className="min-w-20 max-sm:flex-1"
        aria-keyshortcuts={YES_KEYS}
        disabled={!complete}
        onClick={submit}
      >
        Answer
      </Button>
    </>
  );
  return (
    <Card
      request={request}
      title={request.form ? request.title : replies.length > 1 ? "Questions for you" : "A question for you"}
      icon={<MessageCircleQuestionMark />}
      busy={busy}
      actions={actions}
    >
      {replies.map((reply, index) => {
        const question = request.questions[index];
        const onReply = (next: Reply) => setDraft(JSON.stringify(replies.with(index, next)));
        return question && <Choices key={index} question={question} reply={reply} onReply={onReply} onEnter={submit} />;
      })}
    </Card>
  );
}

function defaultReply({ options, defaults = [] }: Question): Reply {
  const isOption = (text: string) => options.some(({ label }) => label === text);
  return { picked: defaults.filter(isOption), typed: defaults.filter((text) => !isOption(text)).join(", ") };
}

type Props = { question: Question; reply: Reply; onReply(reply: Reply): void; onEnter(): void };

function Choices({ question: { question, header, multiSelect, options }, reply, onReply, onEnter }: Props) {
  const name = useId();
  function pick(label: string, on: boolean) {
    const others = reply.picked.filter((other) => other !== label);
    onReply(multiSelect ? { ...reply, picked: on ? [...others, label] : others } : { picked: [label], typed: "" });
  }
  return (
    <fieldset className="min-w-0 space-y-1.5 pb-1 wrap-anywhere">
      <legend className="font-medium">
        {header && <span className="block text-xs font-normal text-muted">{spellHidden(header)}</span>}
        {spellHidden(question)}
      </legend>
      {options.map(({ label, description, preview }) => (
        <label
          key={label}
          className="flex cursor-pointer gap-2.5 rounded-lg border border-line px-3 py-2 hover:bg-wash has-checked:border-accent has-checked:bg-accent/6"
        >
          <input
            type={multiSelect ? "checkbox" : "radio"}
            name={name}
            className="mt-0.75 size-3.5 shrink-0"
            checked={reply.picked.includes(label)}
            onChange={(event) => pick(label, event.target.checked)}
          />
          <span className="min-w-0 flex-1">
            {spellHidden(label)}{" "}
            <span className="text-muted max-sm:block sm:ml-1">{spellHidden(description ?? "")}</span>
            {preview && (
              <Scrollable className="well code mt-1.5 px-3 py-2 whitespace-pre">
                <ExactBlock text={preview} />
              </Scrollable>
            )}
          </span>
        </label>
      ))}
      <TextInput
        label={`Your own answer to: ${question}`}
        placeholder={options.length ? "Or type your own answer" : "Your answer"}
        value={reply.typed}
        onValue={(typed) => onReply({ picked: multiSelect ? reply.picked : [], typed })}
        onEnter={onEnter}
      />
    </fieldset>
  );
}
