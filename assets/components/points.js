// Clustered points. Where it is editable, a click or the keyboard adds one.

import { component, View } from "./component.js";
import { fill, html, pointerIn, svg, themeOf } from "./dom.js";
import { clamp } from "./numbers.js";
import { SvgPen } from "./pen.js";
import { saveButtons } from "./save.js";
import { drawScatter, plotArea } from "./scatter.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const STRIDE = 0.03;
const HINT = "Click to add a point, or use the arrow keys and Enter.";

class Points extends View {
  cursor = null; // where the keyboard would add a point

  constructor(root, channel) {
    super(root, channel);
    this.picture = svg("svg", {
      onclick: (event) => this.click(event),
      onkeydown: (event) => this.key(event),
    });
    this.note = html("span", { class: "gap quiet" });
    const save = saveButtons(() => this.picture, "clusters");
    const bar = html("div", { class: "bar" }, this.note, save);
    root.append(html("div", { class: "frame" }, this.picture, bar));
  }

  click(event) {
    const pointer = pointerIn(this.picture, event);
    const { left, top, width, height } = this.area;
    const x = (pointer.x - left) / width;
    const y = 1 - (pointer.y - top) / height;
    this.cursor = null;
    if (Math.min(x, y) >= 0 && Math.max(x, y) <= 1) this.add([x, y]);
  }

  key(event) {
    const arrow = ARROWS[event.key];
    if (!this.data.editable || !(arrow || event.key === "Enter")) return;
    event.preventDefault();
    this.cursor ??= [0.5, 0.5];
    if (!arrow) return this.add(this.cursor);
    this.cursor = this.cursor.map((share, j) => clamp(share + STRIDE * arrow[j], 0, 1));
    this.draw();
  }

  add(at) {
    if (!this.data.editable) return;
    this.channel.send("add", { at });
    this.draw();
  }

  draw() {
    const { data, picture } = this;
    const width = Math.max(this.root.clientWidth - 2, 200);
    const theme = themeOf(this.root);
    picture.replaceChildren();
    fill(
      picture,
      {
        width,
        height: data.height,
        role: data.editable ? "application" : "img",
        tabindex: data.editable ? 0 : -1,
        "aria-label": data.description,
        cursor: data.editable ? "crosshair" : "default",
      },
      [],
    );
    this.note.textContent = data.editable ? HINT : data.note;
    this.area = plotArea(data, width, data.height);
    const pen = new SvgPen(picture, theme);
    drawScatter(pen, data, data, this.area);
    for (const { at } of this.channel.pending)
      pen.circle(...this.area.at(at), 6, { fill: theme.ink, alpha: 0.5 });
    if (this.cursor && data.editable)
      pen.circle(...this.area.at(this.cursor), 10, { stroke: theme.ink, width: 2, dash: [3, 3] });
  }
}

export default component(Points);
