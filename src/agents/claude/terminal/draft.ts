import { textOf } from "../../fields.ts";
import type { HookCall } from "./hook-listener.ts";

/** In this role the mod tells what the prompt box holds, and gets what to add to it. */
export const DRAFT = "Draft";

/** These placeholders stand for content that only the UI's process holds. */
export const FOLDED_PASTE = /\[(?:Pasted text|Image) #\d+[^\]]*\]/g;

/** Carries what a person has typed and not sent from one process of the UI to the next. */
export class Draft {
  /** This is the text as the mod last reported it. */
  text: string;
  #owed: string;
  #told: (() => void) | undefined;

  constructor(carried: string) {
    this.text = carried;
    this.#owed = carried;
  }

  take(call: HookCall): void {
    this.text = textOf(call.input.text).replace(FOLDED_PASTE, "[paste this again]") + this.#owed;
    call.reply({ text: this.#owed });
    this.#owed = "";
    this.#told?.();
  }

  /** Resolves when the mod next reports the text. */
  told(): Promise<void> {
    return new Promise((resolve) => {
      this.#told = resolve;
    });
  }
}
