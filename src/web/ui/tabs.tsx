type Props<Value> = { label: string; options: [Value, string][]; value: Value; onPick(value: Value): void };

/** A few choices side by side, as wide as their place on a phone. */
export function Tabs<Value>({ label, options, value, onPick }: Props<Value>) {
  return (
    <fieldset aria-label={label} className="flex min-w-0 overflow-x-auto rounded-lg bg-wash p-0.5 text-sm font-medium">
      {options.map(([each, name]) => (
        <button
          key={name}
          type="button"
          aria-pressed={each === value}
          onClick={() => onPick(each)}
          className="h-7 flex-auto rounded-md px-2.5 whitespace-nowrap -outline-offset-2 max-md:px-1.5 text-muted aria-pressed:bg-raised aria-pressed:text-ink aria-pressed:shadow-card pointer-coarse:h-10"
        >
          {name}
        </button>
      ))}
    </fieldset>
  );
}
