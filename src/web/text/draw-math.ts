import temml from "temml";
import "./math.css";

/** Builds MathML node by node, so no text is parsed as HTML. Links, pictures, ids and styles in the TeX are refused. */
export function drawMath(tex: string, into: HTMLElement, displayMode: boolean): void {
  temml.render(tex, into, { displayMode, throwOnError: true, trust: false, maxSize: [10, 100] });
}
