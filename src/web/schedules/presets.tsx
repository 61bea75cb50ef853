import { Button } from "../ui/button.tsx";

type Props<Name> = { names: readonly Name[]; chosen: string; onChoose(name: Name): void };

export function Presets<Name extends string>({ names, chosen, onChoose }: Props<Name>) {
  return (
    <div className="flex flex-wrap gap-1.5">
      {names.map((name) => (
        <Button
          key={name}
          aria-pressed={name === chosen}
          className="aria-pressed:border-accent aria-pressed:text-accent"
          onClick={() => onChoose(name)}
        >
          {name}
        </Button>
      ))}
    </div>
  );
}
