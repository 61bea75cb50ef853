import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { Button } from "./button.tsx";

export function CopyButton({ text, label = "Copy", className }: { text: string; label?: string; className?: string }) {
  const [copied, setCopied] = useState(false);
  // Browsers keep the clipboard from pages served over plain HTTP.
  if (!isSecureContext) return null;
  const Icon = copied ? Check : Copy;
  return (
    <Button
      look="quiet"
      square
      aria-label={copied ? "Copied" : label}
      className={className}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    >
      <Icon className="size-3.5" />
    </Button>
  );
}
