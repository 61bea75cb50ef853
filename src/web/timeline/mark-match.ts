/** The match is kept out of this share of the top and the bottom of a box that scrolls. */
const MARGIN = 0.2;

type Target = { list: HTMLElement; rowId: string; match: string; beforeScroll(): void };

/**
 * Marks the first `match` in a row and keeps it in view, until the returned function is called. One scroll can't do
 * that: rows are measured, and parts of a long row are drawn, only because the scroll brought them near.
 */
export function holdMatch({ list, rowId, match, beforeScroll }: Target): () => void {
  let range: Range | undefined;
  let frame = 0;
  const settle = () => {
    const row = list.querySelector(`[data-row="${CSS.escape(rowId)}"]`);
    if (!row) return;
    // A range collapses when its text is drawn anew.
    if (!range || range.collapsed) {
      range = findMatch(row, match);
      if (range) CSS.highlights.set("match", new Highlight(range));
    }
    if (range) bringIntoView(range, beforeScroll);
  };
  // The virtualiser answers the same changes with scrolls of its own, so this goes last.
  const settleSoon = () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(settle);
  };
  const resizes = new ResizeObserver(settleSoon);
  const mutations = new MutationObserver(settleSoon);
  resizes.observe(list);
  mutations.observe(list, { subtree: true, childList: true, characterData: true, attributeFilter: ["style"] });
  return () => {
    cancelAnimationFrame(frame);
    resizes.disconnect();
    mutations.disconnect();
  };
}

export function clearMatch(): void {
  CSS.highlights.delete("match");
}

/** A search reads the Markdown, so the match may hold marks that are not drawn, or lie in a diagram, formula or address. */
function findMatch(row: Element, match: string): Range | undefined {
  const text = findText(row, match) ?? findText(row, match.replace(/[*`~]|^[_#[]+|_+$|\]\(.*/g, ""));
  if (text) return text;
  const source = (element: Element) => element.getAttribute("alt") ?? element.getAttribute("title");
  const drawn = [...row.querySelectorAll("[alt], [title]")].find((element) => source(element)?.includes(match));
  if (!drawn) return undefined;
  const range = new Range();
  range.selectNode(drawn);
  return range;
}

/** Finds text that may span several nodes, as coloured code does. */
function findText(root: Element, text: string): Range | undefined {
  const start = text ? root.textContent.indexOf(text) : -1;
  if (start < 0) return undefined;
  const end = start + text.length;
  const range = new Range();
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(), offset = 0; node && offset < end; node = walker.nextNode()) {
    const next = offset + (node.textContent?.length ?? 0);
    if (offset <= start && start < next) range.setStart(node, start - offset);
    if (end <= next) range.setEnd(node, end - offset);
    offset = next;
  }
  return range;
}

function bringIntoView(range: Range, beforeScroll: () => void): void {
  const parent = range.startContainer.parentElement;
  // The text of a part that is not drawn yet overflows it, so only the part's own box says where it is.
  const standIn = parent?.closest("[data-deferred]");
  for (let box = standIn?.parentElement ?? parent; box; box = box.parentElement) {
    const { top, left, right } = (standIn ?? range).getBoundingClientRect();
    const frame = box.getBoundingClientRect();
    const { overflowX, overflowY } = getComputedStyle(box);
    const offCentre = top - frame.top - frame.height / 2;
    if (overflowY === "auto" && Math.abs(offCentre) > frame.height * (0.5 - MARGIN)) {
      beforeScroll();
      box.scrollTop += offCentre;
    }
    if (overflowX === "auto" && (left < frame.left || right > frame.right)) {
      box.scrollLeft += left - frame.left - frame.width * MARGIN;
    }
  }
}
