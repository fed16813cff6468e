// In Present, one figure can fill the screen: by its button, or by F, which goes from one to the next.

import { html } from "./dom.js";

const ELEMENT = "[data-testid=stMain] [data-testid=stElementContainer][class*=st-key-]";
const LEAST_SIDE = 150; // in pixels; smaller elements are controls
const MARGIN = 0.96;

function figures() {
  const isFigure = (element) =>
    element.querySelector(".js-plotly-plot, [data-testid=stBidiComponentIsolated]") &&
    Math.min(element.offsetWidth, element.offsetHeight) > LEAST_SIDE;
  return [...document.querySelectorAll(ELEMENT)].filter(isFigure);
}

// The class of its key, since Streamlit may replace the element itself.
const selectorOf = (figure) =>
  `.${CSS.escape([...figure.classList].find((name) => name.startsWith("st-key-")))}`;

export class ScreenFiller {
  selector = null; // of the figure that fills the screen

  constructor(signal) {
    this.style = html("style");
    const onclick = () => this.fill(this.selector ? null : this.hovered);
    this.button = html("button", { class: "pt-fill", title: "Key: F", onclick });
    this.button.hidden = true;
    document.body.append(this.style, this.button);
    window.addEventListener("pointermove", (event) => this.offer(event.target), { signal });
    window.addEventListener("resize", () => this.fill(this.figure), { signal });
    signal.addEventListener("abort", () => {
      this.style.remove();
      this.button.remove();
    });
  }

  get figure() {
    return this.selector && document.querySelector(this.selector);
  }

  setPresenting(presenting) {
    this.presenting = presenting;
    if (!presenting || !this.figure) this.fill(null);
  }

  // Puts the button on the corner of the figure under the pointer.
  offer(target) {
    if (!this.presenting || this.selector || target === this.button) return;
    this.hovered = figures().find((figure) => figure.contains(target));
    this.button.hidden = !this.hovered;
    const box = this.hovered?.getBoundingClientRect();
    if (box) Object.assign(this.button.style, { left: `${box.left}px`, top: `${box.top}px` });
  }

  next() {
    const all = figures();
    this.fill(all[all.indexOf(this.figure) + 1]);
  }

  // It is enlarged as a whole, so that its text grows with it.
  fill(figure) {
    this.style.textContent = "";
    this.selector = figure ? selectorOf(figure) : null;
    this.button.hidden = !figure;
    this.button.textContent = figure ? "Back" : "Fill the screen";
    if (!figure) return;
    Object.assign(this.button.style, { left: "0.3rem", top: "0.3rem" });
    const { offsetWidth: width, offsetHeight: height } = figure;
    const scale = MARGIN * Math.min(innerWidth / width, innerHeight / height);
    const paper = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
    this.style.textContent = `${this.selector} {
      position: fixed; z-index: 999995; left: 50%; top: 50%; width: ${width}px !important;
      transform: translate(-50%, -50%) scale(${scale});
      background: ${paper}; box-shadow: 0 0 0 100vmax ${paper};
    }`;
  }
}
