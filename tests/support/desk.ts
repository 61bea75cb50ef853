import { onTestFinished } from "vitest";
import { Terminal } from "./terminal.ts";
import { until } from "./until.ts";

const SHIFT_TAB = "\x1b[Z";
export const LIVE_VIEW = "Enter takes it back";
const PROMPT_BOX = /^─.*\n❯([^─]*)\n─/gm;
const FOOTERS = {
  plan: "plan mode on",
  ask: "manual mode on",
  edits: "accept edits on",
  auto: "auto mode on",
  full: "bypass permissions on",
};

/** A long line wraps in the prompt box. */
const unspaced = (text) => text.replace(/\s/g, "");

/** A pseudo-terminal, with what a person does in Claude Code's UI. */
export class Desk extends Terminal {
  constructor(...args: ConstructorParameters<typeof Terminal>) {
    super(...args);
    // A UI that several tests share starts outside any test.
    if (!args[2].onEnd) onTestFinished(({ task }) => void (task.result.state === "fail" && console.log(this.text())));
  }

  /** The mode that the UI shows now. */
  mode() {
    // After it has been killed, the UI stays off the alternate screen, and leaves its old footers behind.
    const footer = this.text().split("\n").slice(-2).join();
    return Object.keys(FOOTERS).find((mode) => footer.includes(FOOTERS[mode]));
  }

  /** Waits for the UI, and gives the mode that it came up in. */
  ready() {
    return until(() => this.mode());
  }

  /** What is typed in the UI's prompt box. */
  draft() {
    return [...this.text().matchAll(PROMPT_BOX)].at(-1)?.[1].trim();
  }

  /** The UI drops keys from when a dialog opens until its prompt box is back, which is after the dialog's hooks. */
  async compose(line: string) {
    await this.ready();
    this.press(line);
    await this.holds(line);
  }

  holds(text: string) {
    return until(
      () => this.draft(),
      (draft) => unspaced(draft ?? "").includes(unspaced(text)),
    );
  }

  async submit(line: string) {
    await this.compose(line);
    this.press("\r");
  }

  /** Types a line for the shell around the UI. */
  tellShell(line: string) {
    return super.submit(line);
  }

  async switchTo(mode: string) {
    for (let now = await this.ready(); now !== mode; ) {
      const before = now;
      this.press(SHIFT_TAB);
      now = await until(
        () => this.mode(),
        (shown) => shown && shown !== before,
      );
    }
  }

  /** A dialog takes no key for a moment after it appears, and shows no sign of that, so the key may be repeated. */
  async choose(shown: string, key: string) {
    await this.shows(shown);
    let pressAt = Date.now() + 300;
    await until(() => {
      if (!this.text().includes(shown)) return true;
      if (Date.now() < pressAt) return false;
      pressAt = Date.now() + 3_000;
      this.press(key);
    });
  }

  showsLiveView() {
    return this.shows(new RegExp(`${LIVE_VIEW}.*$`));
  }

  async takeBack() {
    await this.showsLiveView();
    this.press("\r");
    return this.ready();
  }

  async exit() {
    await this.submit("/exit");
    return this.exited;
  }
}
