import { useMay } from "../connection/role.ts";
import { Exact } from "../text/exact.tsx";
import { ActionError } from "../ui/action-error.tsx";
import { Button } from "../ui/button.tsx";
import { useAction } from "../ui/use-action.ts";

type Props = {
  title?: string;
  items: string[];
  label?(item: string): string;
  verb: string;
  onRemove(item: string): Promise<unknown>;
};

/** Lists rules or folders that widen a chat's access. Any device that may drive the chat may take one away. */
export function RemovableList({ title, items, label = (item) => item, verb, onRemove }: Props) {
  const action = useAction();
  const mayRemove = useMay("drive");
  if (!items.length) return null;
  return (
    <section className="space-y-2">
      {title && <h3 className="font-medium wrap-anywhere">{title}</h3>}
      <ul className="well divide-y divide-line">
        {items.map((item) => (
          <li key={item} className="flex items-center gap-2 py-1.5 pr-1.5 pl-3">
            <span className="code min-w-0 flex-1 wrap-anywhere">
              <Exact text={label(item)} />
            </span>
            {mayRemove && (
              <Button
                aria-label={`${verb} ${label(item)}`}
                disabled={action.busy}
                onClick={() => action.run(() => onRemove(item))}
              >
                {verb}
              </Button>
            )}
          </li>
        ))}
      </ul>
      <ActionError action={action} />
    </section>
  );
}
