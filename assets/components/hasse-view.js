// Draws a Hasse diagram, with zoom, pan and selection. Python supplies positions and colours.

import { View } from "./component.js";
import { button, fill, html, pointerIn, svg, themeOf } from "./dom.js";
import { ruler, tellApart, wrap } from "./hasse-labels.js";
import { clamp } from "./numbers.js";
import { saveButtons } from "./save.js";

const MAX_LABELLED = 300;

export class HasseView extends View {
  zoom = { scale: 1, x: 0, y: 0 };
  cursor = null; // the label that the keyboard is on

  constructor(root, channel) {
    super(root, channel);
    this.picture = svg("svg", {
      width: "100%",
      tabindex: 0,
      role: "application",
      "aria-label": "Hasse diagram. Arrow keys move between elements, and Enter selects.",
    });
    this.legend = html("span", { class: "legend" });
    this.tools = html("div", { class: "bar tools" });
    this.speech = html("span", { class: "speech", "aria-live": "polite" });
    const zooming = [
      button("+", "Zoom in", () => this.zoomBy(1.6)),
      button("−", "Zoom out", () => this.zoomBy(1 / 1.6)),
      button("Fit", "Fit the diagram", () => this.zoomBy(0)),
    ];
    const bar = html(
      "div",
      { class: "bar" },
      this.legend,
      html("span", { class: "gap" }),
      zooming,
      saveButtons(() => this.picture, "hasse"),
    );
    root.append(html("div", { class: "frame" }, this.tools, this.picture, bar), this.speech);
    this.picture.onpointerdown = (event) => this.press(event);
    this.picture.onpointermove = (event) => this.drag && this.move(event);
    this.picture.onpointerup = (event) => this.drag && this.release(event);
    this.picture.onpointercancel = () => {
      this.drag = null;
      this.draw();
    };
    this.picture.onkeydown = (event) => {
      if (!this.key(event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    this.picture.onblur = () => {
      if (this.cursor !== null) {
        this.cursor = null;
        this.draw();
      }
    };
    this.picture.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !this.picture.matches(":focus")) return; // otherwise the page scrolls
        event.preventDefault();
        this.zoomBy(Math.exp(-event.deltaY / 400), this.pointer(event));
      },
      { passive: false },
    );
  }

  update(data) {
    if (data.layout !== this.data?.layout) this.zoom = { scale: 1, x: 0, y: 0 };
    this.picture.style.touchAction = data.editable ? "none" : "pan-y";
    this.legend.replaceChildren(
      ...data.legend.map(([colour, style, text]) =>
        html("span", {}, html("i", { class: style, style: `--colour:${colour}` }), text),
      ),
    );
    super.update(data);
  }

  get size() {
    return { width: this.root.clientWidth - 2, height: this.data.height };
  }

  // Wide posets stretch sideways, and upwards only as far as their levels need.
  get axes() {
    const { width, height } = this.size;
    const rise = Math.min(this.zoom.scale, Math.max(1, (this.data.depth * 110) / height));
    const margin = clamp(height / (2 * this.data.depth + 2), 22, 44);
    return {
      left: 8 + this.zoom.x,
      across: (width - 16) * this.zoom.scale,
      base: (height - margin) * rise + this.zoom.y,
      up: (height - 2 * margin) * rise,
      rise,
    };
  }

  pointer(event) {
    return pointerIn(this.picture, event);
  }

  zoomBy(factor, about = { x: this.size.width / 2, y: this.size.height / 2 }) {
    const before = { scale: this.zoom.scale, rise: this.axes.rise };
    this.zoom.scale = clamp(before.scale * factor, 1, 1000);
    this.panTo(
      about.x - ((about.x - this.zoom.x) * this.zoom.scale) / before.scale,
      about.y - ((about.y - this.zoom.y) * this.axes.rise) / before.rise,
    );
  }

  panTo(x, y) {
    const { width, height } = this.size;
    this.zoom.x = clamp(x, width * (1 - this.zoom.scale), 0);
    this.zoom.y = clamp(y, height * (1 - this.axes.rise), 0);
    this.draw();
  }

  draw() {
    const { width, height } = this.size;
    if (width <= 0) return;
    const { data } = this;
    const axes = this.axes;
    const theme = themeOf(this.root);
    this.nodes = data.labels.map((label, i) => ({
      i,
      label,
      text: data.texts[i],
      x: axes.left + data.x[i] * axes.across,
      y: axes.base - data.y[i] * axes.up,
      w: 8,
      h: 8,
    }));
    const visible = this.nodes.filter(
      (node) => node.x > -80 && node.x < width + 80 && node.y > -40 && node.y < height + 40,
    );
    this.label(
      visible.length <= MAX_LABELLED
        ? visible
        : this.nodes.filter((node) => node.i === data.selected),
      theme,
    );
    const sets = Object.fromEntries(
      ["down", "up", "picked", "alarm", "marked", "rare"].map((name) => [
        name,
        new Set(data[name]),
      ]),
    );
    visible.sort((a, b) => (a.i === data.selected) - (b.i === data.selected));
    fill(this.picture, { height, "font-family": theme.font, "text-anchor": "middle" }, []);
    this.picture.replaceChildren(
      ...this.edgePaths(sets, theme),
      ...visible.map((node) => this.shape(node, sets, theme)),
    );
  }

  // A label takes the room that its neighbours leave; with too little, the element is a dot.
  // All labels share the largest type at which none is cut short.
  label(nodes, theme) {
    const labelled = nodes.filter((node) => {
      Object.assign(node, { room: 190 * theme.zoom, headroom: 2 * Math.max(node.y, 20) });
      for (const other of nodes) {
        const dx = Math.abs(other.x - node.x);
        const dy = Math.abs(other.y - node.y);
        if (other === node) continue;
        if (dy < 22) node.room = Math.min(node.room, dx - 4);
        else if (dx < 190) node.headroom = Math.min(node.headroom, dy - 26);
      }
      node.w = node.h = clamp(node.room, 6, 16);
      return node.room >= 30;
    });
    for (const size of [18, 16, 14, 13].map((points) => points * theme.zoom)) {
      ruler.font = `600 ${size}px ${theme.font}`;
      const rowsOf = (node) => Math.max(1, Math.floor((node.headroom - 6) / (size * 1.12)));
      for (const node of labelled)
        Object.assign(node, { size, lines: wrap(node.text, node.room - 8, rowsOf(node)) });
      for (const node of labelled) {
        const caption = this.data.captions[node.i];
        const captionWidth = ruler.measureText(caption).width * 0.85;
        const widths = node.lines.map((line) => ruler.measureText(line).width);
        node.named = node.lines.length;
        if (caption && rowsOf(node) > node.named && captionWidth < node.room - 6) {
          node.lines.push(caption);
          widths.push(captionWidth);
        }
        node.w = clamp(Math.max(...widths) + 16, 34, node.room);
        node.h = node.lines.length * size * 1.12 + 8;
      }
      const cut = labelled.some((node) => node.lines.some((line) => line.endsWith("…")));
      const bare =
        labelled.length <= 16 &&
        size > 14 &&
        labelled.some((node) => this.data.captions[node.i] && node.lines.length === node.named);
      if (!cut && !bare) break;
    }
    tellApart(labelled);
  }

  // Straight, unless that would run through another element.
  route(a, b) {
    const length = Math.hypot(b.x - a.x, b.y - a.y) || 1;
    const [nx, ny] = [(a.y - b.y) / length, (b.x - a.x) / length];
    const off = (c) => (c.x - a.x) * nx + (c.y - a.y) * ny;
    const blocker =
      this.nodes.length <= 60 &&
      this.nodes.find((c) => c.y < a.y - 20 && c.y > b.y + 20 && Math.abs(off(c)) < 14);
    const bow = blocker ? (off(blocker) > 0 ? -1 : 1) * (blocker.w + 24) : 0;
    return `M${a.x | 0} ${a.y | 0}Q${((a.x + b.x) / 2 + bow * nx) | 0} ${((a.y + b.y) / 2 + bow * ny) | 0} ${b.x | 0} ${b.y | 0}`;
  }

  edgePaths(sets, theme) {
    const paths = { plain: "", down: "", up: "", alarm: "" };
    for (const [lower, upper] of this.data.edges) {
      const kind =
        ["alarm", "down", "up"].find((name) => sets[name].has(lower) && sets[name].has(upper)) ??
        "plain";
      paths[kind] += this.route(this.nodes[lower], this.nodes[upper]);
    }
    const faint = this.data.edges.length > 400 ? 0.12 : this.data.selected === null ? 0.4 : 0.22;
    return Object.entries(paths).map(([kind, d]) =>
      kind === "plain"
        ? svg("path", {
            d,
            fill: "none",
            stroke: theme.ink,
            "stroke-opacity": faint,
            "stroke-width": 1.4,
          })
        : svg("path", { d, fill: "none", stroke: this.data.palette[kind], "stroke-width": 2.6 }),
    );
  }

  shape(node, sets, theme) {
    const { data } = this;
    const { i, w, h } = node;
    const role =
      i === data.selected
        ? "selected"
        : ["alarm", "picked", "down", "up"].find((name) => sets[name].has(i));
    const box = (grow) => ({
      x: -w / 2 - grow,
      y: -h / 2 - grow,
      width: w + 2 * grow,
      height: h + 2 * grow,
      rx: Math.min(h / 2, 11) + grow,
    });
    const shade = data.shades[i];
    const lines = (node.lines ?? []).map((line, k) =>
      svg(
        "text",
        {
          y: (k - (node.lines.length - 1) / 2) * node.size * 1.12 + node.size * 0.34,
          fill: theme.ink,
          "font-size": node.size * (k < node.named ? 1 : 0.88),
          "font-weight": k < node.named ? 600 : 400,
        },
        line,
      ),
    );
    return svg(
      "g",
      {
        transform: `translate(${node.x.toFixed(1)} ${node.y.toFixed(1)})`,
        class: "node",
        "data-label": node.label,
        "data-role": role,
      },
      svg("title", {}, `${node.label}\n${data.captions[i]}`),
      svg("rect", { ...box(0), fill: theme.paper }),
      svg("rect", {
        ...box(0),
        fill: shade < 0 ? data.palette.negative : data.palette.positive,
        "fill-opacity": Math.abs(shade ?? 0) * (node.lines ? 0.62 : 1),
        stroke: data.palette[role] ?? theme.ink,
        "stroke-opacity": role || sets.marked.has(i) ? 1 : 0.35,
        "stroke-width": role === "selected" ? 3.5 : role ? 2.6 : sets.marked.has(i) ? 2 : 1,
        "stroke-dasharray": sets.rare.has(i) || (shade === null && !role) ? "4 3" : null,
      }),
      node.label === this.cursor &&
        svg("rect", {
          ...box(5),
          fill: "none",
          stroke: theme.ink,
          "stroke-dasharray": "2 3",
          "stroke-width": 2,
        }),
      lines,
      sets.marked.has(i) &&
        node.lines &&
        svg(
          "text",
          {
            x: w / 2,
            y: 10 - h / 2,
            "font-size": 17,
            fill: theme.ink,
            stroke: theme.paper,
            "stroke-width": 3,
            "paint-order": "stroke",
          },
          "★",
        ),
    );
  }

  nodeAt({ x, y }) {
    const hits = this.nodes.filter(
      (node) => Math.abs(node.x - x) <= node.w / 2 + 4 && Math.abs(node.y - y) <= node.h / 2 + 4,
    );
    return hits.sort((a, b) => Math.hypot(a.x - x, a.y - y) - Math.hypot(b.x - x, b.y - y))[0];
  }

  press(event) {
    if (event.button) return;
    const from = this.pointer(event);
    this.drag = { from, node: this.nodeAt(from), pan: { ...this.zoom }, moved: false };
    this.picture.setPointerCapture(event.pointerId);
  }

  move(event) {
    const { from } = this.drag;
    const at = this.pointer(event);
    this.drag.moved ||= Math.hypot(at.x - from.x, at.y - from.y) > 6;
    if (this.drag.moved) this.dragTo(at);
  }

  dragTo(at) {
    const { from, pan } = this.drag;
    this.panTo(pan.x + at.x - from.x, pan.y + at.y - from.y);
  }

  release(event) {
    const drag = this.drag;
    this.drag = null;
    if (drag.moved) this.drop?.(drag, this.pointer(event));
    else this.tap(drag.node, drag.from);
  }

  tap(node) {
    this.channel.send("select", { label: node?.label ?? null });
  }

  get current() {
    return this.nodes.find((node) => node.label === this.cursor) ?? this.nodes[this.data.selected];
  }

  key(event) {
    const direction = {
      ArrowLeft: [-1, 0],
      ArrowRight: [1, 0],
      ArrowUp: [0, -1],
      ArrowDown: [0, 1],
    }[event.key];
    if (direction) this.step(direction);
    else if (event.key === "Enter" || event.key === " ") this.tap(this.current ?? this.nodes[0]);
    else if (event.key === "Escape") this.tap(undefined);
    else if (event.key === "+" || event.key === "-") this.zoomBy(event.key === "+" ? 1.6 : 1 / 1.6);
    else return false;
    return true;
  }

  step([dx, dy]) {
    const from = this.current;
    const ahead = (node) => (node.x - from.x) * dx + (node.y - from.y) * dy;
    const cost = (node) =>
      ahead(node) + (dx ? 30 : 0.1) * Math.abs((node.x - from.x) * dy + (node.y - from.y) * dx);
    const to = from
      ? (this.nodes.filter((node) => ahead(node) > 0.01).sort((a, b) => cost(a) - cost(b))[0] ??
        from)
      : this.nodes[0];
    if (!to) return;
    this.cursor = to.label;
    this.speech.textContent = `${to.label} ${this.data.captions[to.i]}`;
    const { width, height } = this.size;
    this.panTo(
      this.zoom.x + clamp(to.x, 60, width - 60) - to.x,
      this.zoom.y + clamp(to.y, 40, height - 40) - to.y,
    );
  }
}
