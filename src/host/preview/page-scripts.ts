// These run inside the previewed page, as text. So each is whole in itself, and uses nothing of this module.

/** Chrome draws a list's options in a window of its own, which no frame shows. This has it draw them in the page. */
export function drawListsInPage(): void {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("select:is(:focus-within, :open), ::picker(select) { appearance: base-select !important }");
  addEventListener(
    "pointerdown",
    ({ target }) => {
      if (!(target instanceof HTMLSelectElement) || document.adoptedStyleSheets.includes(sheet)) return;
      document.adoptedStyleSheets.push(sheet);
    },
    true,
  );
}

/** Chrome would refuse such a link too, but would put an error in place of the page. */
export function stayOnWeb(onRefused: (reason: string) => void): void {
  navigation.addEventListener("navigate", (event) => {
    if (/^(https?|about|blob|data):/.test(event.destination.url)) return;
    event.preventDefault();
    onRefused("");
  });
}

export function isTyping(): boolean {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return !!focused?.matches(":read-write");
}

/** A tap on a button's icon means the button. */
export function elementAt(x: number, y: number): Element | undefined {
  const { scale = 1, offsetLeft = 0, offsetTop = 0 } = visualViewport ?? {};
  const inside = (root?: DocumentOrShadowRoot | null) =>
    root?.elementFromPoint(x / scale + offsetLeft, y / scale + offsetTop);
  let element = inside(document);
  for (let inner = inside(element?.shadowRoot); inner && inner !== element; inner = inside(inner.shadowRoot))
    element = inner;
  return element?.closest("button, a, summary, [role=button]") ?? element?.closest("svg") ?? element ?? undefined;
}

export type ElementFacts = { label: string; path: string; markup: string };

export function describe(this: Element): ElementFacts {
  const nameOf = ({ localName, id, classList }: Element) =>
    [localName + (id ? `#${id}` : ""), ...[...classList].slice(0, 2)].join(".").slice(0, 80);
  const path: string[] = [];
  for (let each: Element | null = this; each && path.length < 6; each = each.parentElement) path.unshift(nameOf(each));
  // A copy in an inert document loads and runs nothing. Frameworks write a typed password into the markup.
  const holder = document.implementation.createHTMLDocument().body;
  holder.append(holder.ownerDocument.importNode(this, true));
  for (const field of holder.querySelectorAll("input[type=password], input[type=hidden]"))
    field.removeAttribute("value");
  const markup = holder.innerHTML;
  const words = (this.getAttribute("aria-label") ?? this.textContent ?? "").trim().replace(/\s+/g, " ").slice(0, 60);
  return {
    label: words ? `${this.localName} “${words}”` : nameOf(this),
    path: path.join(" > "),
    markup: markup.length > 4_000 ? `${markup.slice(0, 4_000)}\n[The rest is left out.]` : markup,
  };
}
