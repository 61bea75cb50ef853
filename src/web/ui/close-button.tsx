import { X } from "lucide-react";
import { Button } from "./button.tsx";

export function CloseButton({ onClose }: { onClose(): void }) {
  return (
    <Button look="quiet" square aria-label="Close" onClick={onClose}>
      <X className="size-4" />
    </Button>
  );
}
