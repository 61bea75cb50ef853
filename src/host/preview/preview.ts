import pLimit from "p-limit";
import type { Environment } from "../../agents/agent.ts";
import { NOT_A_WEB_ADDRESS, webAddress } from "../../protocol/preview.ts";
import type { PreviewInput } from "../../protocol/preview-input.ts";
import type { PreviewView } from "../../protocol/preview-methods.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { STREAM_LIMITS, type Stream } from "../../protocol/stream.ts";
import { type Chrome, launchChrome } from "./chrome.ts";
import { ignore, within } from "./devtools.ts";
import { type Gesture, isMovement, perform } from "./input.ts";
import { Page } from "./page.ts";
import { elementDetails, problemsPrompt } from "./prompts.ts";
import { Viewer } from "./viewer.ts";

/** The page keeps its state for this long without a viewer, so that a look at the chat or a dropped link loses nothing. */
export const UNWATCHED_MS = 2 * 60_000;
const MOST_PAGES = 8;
/** Past this many gestures that the page has not taken, it is stuck, and more are dropped. */
const MOST_GESTURES = 500;

/** A preview is one browser. It shows its newest tab, so a pop-up covers its opener until it closes. */
export class Preview {
  readonly ended: Promise<void>;
  readonly #chrome: Chrome;
  readonly #pages: Page[] = [];
  readonly #inOrder = pLimit(1);
  #gestures = 0;
  #view: PreviewView;
  #viewer: Viewer | undefined;
  #notice: string | undefined;
  #unwatched: NodeJS.Timeout | undefined;
  #isClosing = false;

  static async start(env: Environment, view: PreviewView): Promise<Preview> {
    const preview = new Preview(await launchChrome(env, view.density), view);
    try {
      await preview.#openFirstPage(env);
      return preview;
    } catch (error) {
      await preview.close();
      throw error;
    }
  }

  private constructor(chrome: Chrome, view: PreviewView) {
    this.#chrome = chrome;
    this.#view = view;
    this.ended = chrome.exited.then(() => {
      this.#isClosing = true;
      clearTimeout(this.#unwatched);
      this.#viewer?.stream.close("The host's browser has closed.");
    });
  }

  get isWatched(): boolean {
    return !!this.#viewer;
  }

  get isClosing(): boolean {
    return this.#isClosing;
  }

  watch(stream: Stream, view: PreviewView): void {
    clearTimeout(this.#unwatched);
    this.#viewer?.stream.close("This preview is open in another window.");
    const viewer: Viewer = new Viewer(stream, (grade) => {
      if (this.#viewer === viewer) this.#page?.capture(this.#view, grade);
    });
    this.#viewer = viewer;
    this.#view = view;
    this.#page?.unpick();
    this.#showPage();
    void viewer
      .listen((input) => this.#take(input).catch(ignore))
      .then(() => {
        if (this.#viewer !== viewer || this.#isClosing) return;
        this.#viewer = undefined;
        this.#page?.stopCapture();
        this.#unwatched = setTimeout(() => this.close(), UNWATCHED_MS);
      });
  }

  async pick(x: number, y: number) {
    const page = this.#page;
    const picked = page && !page.state.dialog && (await within(15_000, page.pick(x, y)));
    if (!picked) throw new Refusal("unavailable", "The page does not respond. Answer its dialog, or reload it.");
    return {
      label: picked.label,
      picture: picked.picture,
      details: elementDetails(page.state.url, this.#view, picked),
    };
  }

  problemsPrompt(): string {
    const page = this.#page;
    if (!page?.problems.size) throw new Refusal("conflict", "The page has had no errors since it loaded.");
    return problemsPrompt(page.state.url, [...page.problems]);
  }

  close(): Promise<void> {
    this.#isClosing = true;
    return this.#chrome.close();
  }

  get #page(): Page | undefined {
    return this.#pages.at(-1);
  }

  async #openFirstPage(env: Environment): Promise<void> {
    const { browser } = this.#chrome;
    // A context of its own keeps cookies and storage in memory.
    const { browserContextId } = await browser.call("Target.createBrowserContext", {
      proxyServer: env.HTTPS_PROXY || env.https_proxy || "direct://",
      proxyBypassList: env.NO_PROXY || env.no_proxy,
    });
    await browser.call("Browser.setDownloadBehavior", { behavior: "deny", browserContextId, eventsEnabled: true });
    browser.on("Browser.downloadWillBegin", () => this.#notify("The preview does not download files."));
    const started = new Promise((resolve, reject) => {
      browser.on("Target.attachedToTarget", ({ sessionId, targetInfo: { targetId, browserContextId: context } }) => {
        if (context === browserContextId && this.#pages.length < MOST_PAGES)
          this.#add(targetId, sessionId).then(resolve, reject);
        else browser.call("Target.closeTarget", { targetId }).catch(ignore);
      });
      void this.ended.then(() => reject(new Refusal("unavailable", "The host's browser closed as it started.")));
    });
    browser.on("Target.detachedFromTarget", ({ targetId }) => this.#remove(targetId));
    const attach = { autoAttach: true, waitForDebuggerOnStart: true, flatten: true, filter: [{ type: "page" }] };
    await Promise.all([
      started,
      browser
        .call("Target.setAutoAttach", attach)
        .then(() => browser.call("Target.createTarget", { url: "about:blank", browserContextId })),
    ]);
  }

  async #add(id: string, session: string): Promise<void> {
    const page: Page = new Page(id, this.#chrome.devtools.session(session), {
      onChange: () => this.#tell(),
      onNotice: (text) => this.#notify(text),
      onFrame: (frame) => {
        if (page === this.#page && frame.length <= STREAM_LIMITS.chunkBytes) this.#viewer?.frames.offer(frame);
      },
    });
    this.#page?.stopCapture();
    this.#pages.push(page);
    await page.start(this.#view);
    this.#showPage();
  }

  #remove(id: string | undefined): void {
    const index = this.#pages.findIndex((page) => page.id === id);
    if (index < 0) return;
    this.#pages.splice(index, 1);
    if (this.#page) this.#showPage();
    else void this.close();
  }

  #showPage(): void {
    this.#page?.session.call("Page.bringToFront").catch(ignore);
    this.#page?.resize(this.#view).then(() => this.#viewer?.frames.restart(), ignore);
    this.#tell();
  }

  #tell(): void {
    const page = this.#page;
    if (!page) return;
    // A covered page's dialog can hold its pop-up too, and nobody could answer it.
    for (const covered of this.#pages) if (covered !== page && covered.state.dialog) void covered.answer();
    const canGoBack = page.state.canGoBack || this.#pages.length > 1;
    void this.#viewer?.tell({ ...page.state, canGoBack, problems: page.problems.size, notice: this.#notice });
  }

  #notify(notice: string | undefined): void {
    this.#notice = notice;
    this.#tell();
  }

  async #take(input: PreviewInput): Promise<unknown> {
    const page = this.#page;
    if (!page) return;
    switch (input.type) {
      case "shown":
        return;
      case "view":
        this.#view = input.view;
        return this.#showPage();
      case "go": {
        const url = webAddress(input.url);
        this.#notify(url ? undefined : NOT_A_WEB_ADDRESS);
        return url && page.go(url);
      }
      case "back":
        this.#notify(undefined);
        if (page.state.canGoBack || this.#pages.length === 1) return page.back();
        return this.#chrome.browser.call("Target.closeTarget", { targetId: page.id });
      case "reload":
        this.#notify(undefined);
        return page.reload();
      case "answer":
        return page.answer(input.text);
      case "unpick":
        return page.unpick();
      case "clearProblems":
        page.problems.clear();
        return this.#tell();
      case "dismissNotice":
        return this.#notify(undefined);
      default:
        return this.#perform(page, input);
    }
  }

  /** A slow link delivers a tap and the typing after it together, and the text must go to the field that was tapped. */
  async #perform(page: Page, gesture: Gesture): Promise<void> {
    if (page.state.dialog || this.#gestures >= MOST_GESTURES) return;
    this.#gestures++;
    await this.#inOrder(async () => {
      const done = perform(page.session, gesture)
        .catch(ignore)
        .finally(() => this.#gestures--);
      if (isMovement(gesture)) return;
      done.then(() => page.checkFocus()).catch(ignore);
      await within(500, done);
    });
  }
}
