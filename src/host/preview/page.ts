import { NOT_A_WEB_ADDRESS, type PreviewState } from "../../protocol/preview.ts";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { ignore, type Session, within } from "./devtools.ts";
import type { Grade } from "./frame-pacer.ts";
import { describe, drawListsInPage, type ElementFacts, elementAt, isTyping, stayOnWeb } from "./page-scripts.ts";
import { collectProblems } from "./problems.ts";

/** Reins's scripts run in a world of this name, where the page's scripts can't change what they call. */
const WORLD = "reins";
/** Chrome makes its next frame once the last is acknowledged, so this bounds the host's work. */
const FRAME_MS = 33;
const HIGHLIGHT = {
  contentColor: { r: 255, g: 0, b: 140, a: 0.25 },
  paddingColor: { r: 255, g: 0, b: 140, a: 0.35 },
  borderColor: { r: 255, g: 0, b: 140, a: 1 },
};

type Listeners = { onChange(): void; onFrame(frame: Buffer): void; onNotice(text: string): void };

/** This is one tab of the host's browser. */
export class Page {
  readonly id: string;
  readonly session: Session;
  readonly problems: Set<string>;
  state: Omit<PreviewState, "problems" | "notice"> = { url: "", isLoading: false, canGoBack: false, isTyping: false };
  readonly #listeners: Listeners;
  #acknowledgeAt = 0;
  /** This is set while frames are wanted. */
  #capture: { quality: number; maxWidth: number } | undefined;

  constructor(id: string, session: Session, listeners: Listeners) {
    this.id = id;
    this.session = session;
    this.#listeners = listeners;
    const { onChange, onFrame, onNotice } = listeners;
    this.problems = collectProblems(session, onChange);
    session.on("Page.screencastFrame", ({ data, sessionId }) => {
      this.#acknowledgeAt = Math.max(Date.now(), this.#acknowledgeAt + FRAME_MS);
      const acknowledge = () => session.call("Page.screencastFrameAck", { sessionId }).catch(ignore);
      setTimeout(acknowledge, this.#acknowledgeAt - Date.now());
      onFrame(Buffer.from(data, "base64"));
    });
    session.on("Page.frameStartedLoading", ({ frameId }) => frameId === id && this.#set({ isLoading: true }));
    session.on("Page.frameStoppedLoading", ({ frameId }) => {
      if (frameId !== id) return;
      this.#restartCapture();
      this.#set({ isLoading: false });
    });
    session.on("Page.frameNavigated", ({ frame }) => {
      if (frame.parentId) return;
      this.#restartCapture();
      this.problems.clear();
      this.#set({ isTyping: false });
      this.#arrive(frame.unreachableUrl ?? frame.url + (frame.urlFragment ?? ""));
    });
    session.on("Page.navigatedWithinDocument", ({ frameId, url }) => frameId === id && this.#arrive(url));
    session.on("Runtime.bindingCalled", () => onNotice(NOT_A_WEB_ADDRESS));
    session.on("Page.javascriptDialogOpening", ({ type, message, defaultPrompt = "" }) => {
      if (type === "beforeunload") return void this.answer("");
      this.#set({ dialog: { kind: type, message: message.slice(0, 2_000), initial: defaultPrompt.slice(0, 2_000) } });
    });
    session.on("Page.javascriptDialogClosed", () => this.#set({ dialog: undefined }));
    session.on("Page.fileChooserOpened", () => onNotice("The preview can't choose a file."));
    session.on("Inspector.targetCrashed", () => onNotice("The page crashed. Reload it."));
  }

  /** The page waits for this before it runs anything. Chrome takes commands in order, and answers some only afterwards. */
  async start(view: PreviewView): Promise<void> {
    const { call } = this.session;
    await Promise.all([
      call("Page.enable"),
      call("Runtime.enable"),
      call("Log.enable"),
      call("Page.setInterceptFileChooserDialog", { enabled: true }),
      call("Runtime.addBinding", { name: "onRefused", executionContextName: WORLD }),
      call("Page.addScriptToEvaluateOnNewDocument", {
        source: `(${drawListsInPage})(); (${stayOnWeb})((text) => onRefused(text))`,
        worldName: WORLD,
      }),
      // The print dialog shows in no frame, and would hold the page.
      call("Page.addScriptToEvaluateOnNewDocument", { source: "print = () => {}" }),
      call("Emulation.setFocusEmulationEnabled", { enabled: true }),
      this.resize(view),
      call("Runtime.runIfWaitingForDebugger"),
    ]);
  }

  async resize({ width, height, density, isPhone, hasTouch, isDark }: PreviewView): Promise<void> {
    const { call } = this.session;
    await Promise.all([
      call("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: density, mobile: isPhone }),
      call("Emulation.setTouchEmulationEnabled", { enabled: hasTouch, maxTouchPoints: 5 }),
      call("Emulation.setEmulatedMedia", {
        features: [{ name: "prefers-color-scheme", value: isDark ? "dark" : "light" }],
      }),
    ]);
  }

  capture({ shownWidth }: PreviewView, { quality, scale }: Grade): void {
    this.#capture = { quality, maxWidth: Math.ceil(shownWidth * scale) };
    this.#restartCapture();
  }

  stopCapture(): void {
    this.#capture = undefined;
    this.session.call("Page.stopScreencast").catch(ignore);
  }

  async go(url: string): Promise<void> {
    await this.#free();
    await this.session.call("Page.navigate", { url });
  }

  async reload(): Promise<void> {
    await this.#free();
    await this.session.call("Page.reload", {});
  }

  async back(): Promise<void> {
    await this.#free();
    const entry = await this.#previous();
    if (entry) await this.session.call("Page.navigateToHistoryEntry", { entryId: entry.id });
  }

  /** Without `text`, this cancels the dialog. */
  async answer(text?: string): Promise<void> {
    await this.session
      .call("Page.handleJavaScriptDialog", { accept: text !== undefined, promptText: text })
      .catch(ignore);
  }

  async checkFocus(): Promise<void> {
    this.#set({ isTyping: (await this.#evaluate(`(${isTyping})()`)).value === true });
  }

  /** Highlights the element at that point, and takes a picture of the page with it. */
  async pick(x: number, y: number): Promise<ElementFacts & { picture: Buffer }> {
    const { call } = this.session;
    const { objectId, subtype } = await this.#evaluate(`(${elementAt})(${x}, ${y})`);
    if (subtype !== "node") throw new Refusal("not-found", "The page has no element there.");
    const facts = await call("Runtime.callFunctionOn", {
      objectId,
      functionDeclaration: `${describe}`,
      returnByValue: true,
    });
    if (facts.exceptionDetails) throw new Refusal("unavailable", "That element can't be read. Point at one beside it.");
    await call("DOM.enable", {});
    await call("Overlay.enable");
    await call("Overlay.highlightNode", { objectId, highlightConfig: HIGHLIGHT });
    // With a clip, Chrome would draw the highlight in the wrong place on a page that is zoomed.
    const { data } = await call("Page.captureScreenshot", { format: "jpeg", quality: 85 });
    return { ...facts.result.value, picture: Buffer.from(data, "base64") };
  }

  unpick(): void {
    this.session.call("Overlay.disable").catch(ignore);
  }

  /** Chrome refuses to start while one document gives way to the next, so this is done again after each navigation. */
  #restartCapture(): void {
    if (!this.#capture) return;
    this.session.call("Page.stopScreencast").catch(ignore);
    this.session.call("Page.startScreencast", { format: "jpeg", ...this.#capture }).catch(ignore);
  }

  async #evaluate(expression: string) {
    const world = await this.session.call("Page.createIsolatedWorld", { frameId: this.id, worldName: WORLD });
    return (await this.session.call("Runtime.evaluate", { expression, contextId: world.executionContextId })).result;
  }

  /** A page can't be left while it shows a dialog or runs an endless loop. */
  async #free(): Promise<void> {
    const { call } = this.session;
    if (this.state.dialog) await this.answer();
    // A page answers nothing while it waits for a server, and would be taken for stuck.
    if (this.state.isLoading) call("Page.stopLoading").catch(ignore);
    const answered = call("Runtime.evaluate", { expression: "0" }).catch(() => true);
    if (!(await within(1_000, answered))) call("Runtime.terminateExecution").catch(ignore);
  }

  async #previous() {
    const { entries, currentIndex } = await this.session.call("Page.getNavigationHistory");
    return entries.slice(0, currentIndex).findLast(({ url }) => url.startsWith("http"));
  }

  #arrive(url: string): void {
    this.#set({ url: url === "about:blank" ? "" : url.slice(0, 8_000) });
    this.#previous().then((entry) => this.#set({ canGoBack: !!entry }), ignore);
  }

  #set(change: Partial<Page["state"]>): void {
    this.state = { ...this.state, ...change };
    this.#listeners.onChange();
  }
}
