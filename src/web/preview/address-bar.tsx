import { ArrowLeft, RotateCw } from "lucide-react";
import { useState } from "react";
import type { PreviewState } from "../../protocol/preview.ts";
import type { PreviewInput } from "../../protocol/preview-input.ts";
import { Button } from "../ui/button.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { isPlainEnter } from "../ui/text-field.tsx";

type Props = {
  url: string;
  state: PreviewState | undefined;
  send(input: PreviewInput): void;
  onGo(text: string): boolean;
};

export function AddressBar({ url, state, send, onGo }: Props) {
  const [typed, setTyped] = useState<string>();
  return (
    <>
      <Button look="quiet" square aria-label="Back" disabled={!state?.canGoBack} onClick={() => send({ type: "back" })}>
        <ArrowLeft className="size-4" />
      </Button>
      <input
        aria-label="Address"
        placeholder="localhost:3000"
        inputMode="url"
        enterKeyHint="go"
        autoCapitalize="none"
        autoComplete="off"
        spellCheck={false}
        className="field min-w-0 flex-1 truncate"
        value={typed ?? url.replace(/^http:\/\//, "")}
        onFocus={({ target }) => target.select()}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={() => setTyped(undefined)}
        onKeyDown={(event) => isPlainEnter(event) && onGo(typed ?? url) && event.currentTarget.blur()}
      />
      <Button look="quiet" square aria-label="Reload" disabled={!state?.url} onClick={() => send({ type: "reload" })}>
        {state?.isLoading ? <Spinner /> : <RotateCw className="size-4" />}
      </Button>
    </>
  );
}
