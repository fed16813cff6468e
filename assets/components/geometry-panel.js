// One picture of the distributions on a small poset, in one system of coordinates.

import { fill, html, pointerIn, svg } from "./dom.js";
import { dot, shifted } from "./manifold.js";
import { clamp } from "./numbers.js";

const KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEY_STEP = 5; // pixels, and four times that with Shift
const SMALLEST = 1e-9; // of a dragged probability; far below it, views/geometry.py draws no panels
const COVERED = 16; // pixels between two points' centres
const CORNER = 13; // the side of the mark of a right angle

const rounded = (pixels) => Math.round(pixels * 10) / 10;

export class Panel {
  // `owner` is told of a drag: `moved(name, distribution)` as it goes, and `dropped(name)` at its end.
  constructor(owner) {
    this.owner = owner;
    this.backdrop = svg("g");
    this.curves = svg("g", { fill: "none", "stroke-linejoin": "round" });
    this.window = svg("svg", {}, this.curves); // cuts off what leaves the axes
    this.points = { R: this.point("R"), Q: this.point("Q"), P: this.point("P") };
    this.picture = svg("svg", { width: "100%", role: "group", "text-anchor": "middle" }, [
      this.backdrop,
      this.window,
      ...Object.values(this.points),
    ]);
    // A touch on a point drags it, and one elsewhere scrolls. SVG shapes ignore `touch-action`.
    this.picture.addEventListener(
      "touchstart",
      (event) => event.target.closest(".handle") && event.preventDefault(),
      { passive: false },
    );
    this.caption = html("figcaption");
    this.element = html("figure", {}, this.caption, this.picture);
  }

  point(name) {
    const point = svg("g", {
      "data-point": name,
      onpointerdown: (event) => this.press(name, event),
      onpointermove: (event) => this.move(name, event),
      onlostpointercapture: () => this.release(name),
      onkeydown: (event) => this.key(name, event),
    });
    const parts = [
      svg("circle", { r: 20, fill: "transparent" }),
      svg("circle", { r: name === "R" ? 9 : 11, "stroke-width": 1.5 }),
      svg("text", { y: 4.7, fill: "#000", "font-size": 13, "font-weight": 700 }, name),
    ];
    return fill(point, {}, parts);
  }

  // Draws what does not move. `spec` is one of `panels` in views/geometry.py.
  layOut(spec, data, theme, height) {
    Object.assign(this, { spec, theme });
    this.element.dataset.panel = spec.name;
    this.caption.replaceChildren(html("b", {}, spec.title), " ", spec.note);
    const width = this.element.clientWidth;
    const margin = spec.corners ? [34, 22, 34, 22] : [44, 12, 14, 36];
    const room = [width - margin[0] - margin[2], height - margin[1] - margin[3]];
    const spans = spec.axes.map(({ low, high }) => high - low);
    const fits = room.map((length, k) => length / spans[k]);
    const scale = spec.corners ? fits.map(() => Math.min(...fits)) : fits;
    const size = spans.map((span, k) => span * scale[k]);
    this.scale = [scale[0], -scale[1]];
    this.box = { x: margin[0] + (room[0] - size[0]) / 2, y: margin[1] + (room[1] - size[1]) / 2 };
    Object.assign(this.box, { width: size[0], height: size[1] });
    const viewBox = [this.box.x, this.box.y, ...size].join(" ");
    fill(this.window, { ...this.box, viewBox }, []);
    fill(this.picture, { height, "aria-label": spec.title, "font-family": theme.font }, []);
    this.backdrop.replaceChildren(
      ...this.outline(),
      ...(spec.corners ? this.names() : this.axes()),
    );
    for (const [name, point] of Object.entries(this.points)) {
      fill(point.children[1], { fill: data.palette[name], stroke: theme.paper }, []);
      const movable = data.movable.includes(name);
      const label = `${name} in the panel “${spec.title}”${movable ? ". Arrow keys move it." : ""}`;
      fill(point, { class: movable ? "handle" : "", role: "img", "aria-label": label }, []);
      if (movable) fill(point, { tabindex: 0, role: "button" }, []);
      else point.removeAttribute("tabindex");
    }
  }

  text(words, x, y, more = {}) {
    const size = 13 * Math.min(this.theme.zoom, 1.1);
    return svg("text", { x, y, fill: this.theme.ink, "font-size": size, ...more }, words);
  }

  outline() {
    const d = this.spec.edges.map((edge) => this.pathThrough(edge.map((c) => this.pixel(c))));
    const style = { stroke: this.theme.ink, "stroke-opacity": 0.45, fill: "none" };
    return [svg("path", { d: d.join(""), ...style })];
  }

  names() {
    return this.spec.corners.map((corner, i) => {
      const [x, y] = this.pixel(corner);
      const name = this.spec.labels[i];
      const inset = 3.4 * name.length; // about half its width
      const across = clamp(x, inset, this.element.clientWidth - inset);
      const { box } = this;
      const side = x < box.x + 1 ? -1 : x > box.x + box.width - 1 ? 1 : 0;
      if (side && box.x > 2 * inset + 6)
        return this.text(name, x + 6 * side, y + 4, { "text-anchor": side > 0 ? "start" : "end" });
      return this.text(name, across, y < this.box.y + this.box.height / 2 ? y - 8 : y + 17);
    });
  }

  axes() {
    const { x, y, width, height } = this.box;
    const [across, up] = this.spec.axes;
    const faint = { fill: this.theme.ink, "fill-opacity": 0.04 };
    const turned = { transform: `rotate(-90 11 ${y + height / 2})` };
    return [
      svg("rect", { ...this.box, ...faint }),
      ...across.ticks.map(([at, words]) =>
        this.text(words, this.pixel([at, 0])[0], y + height + 15),
      ),
      ...up.ticks.map(([at, words]) =>
        this.text(words, x - 4, this.pixel([0, at])[1] + 4, { "text-anchor": "end" }),
      ),
      this.text(across.title, x + width / 2, y + height + 31),
      this.text(up.title, 11, y + height / 2, turned),
    ];
  }

  coordinates(p) {
    const { manifold } = this.owner;
    return this.spec.axes.map((axis) =>
      axis.kind === "view" ? dot(axis.weights, p) : manifold[axis.kind](p, axis.element),
    );
  }

  pixel([u, v]) {
    const [across, up] = this.spec.axes;
    return [
      this.box.x + (u - across.low) * this.scale[0],
      this.box.y + (v - up.high) * this.scale[1],
    ];
  }

  place(p) {
    return this.pixel(this.coordinates(p));
  }

  // The nearest place within the axes.
  inside([x, y]) {
    const { box } = this;
    return [clamp(x, box.x, box.x + box.width), clamp(y, box.y, box.y + box.height)];
  }

  // Whether the points are clear of each end of an axis that could go further.
  hasRoom(points) {
    const clear = (value, k) => {
      const { kind, low, high } = this.spec.axes[k];
      const [least, most] = kind === "theta" ? [-Infinity, Infinity] : [0, 1];
      const margin = (high - low) / 50;
      return (low === least || value > low + margin) && (high === most || value < high - margin);
    };
    if (!this.spec || this.spec.corners) return true;
    return Object.values(points).every((p) => this.coordinates(p).every(clear));
  }

  pathThrough(pixels) {
    const finite = pixels.filter((pixel) => pixel.every(Number.isFinite));
    return finite.map(([x, y], i) => `${i ? "L" : "M"}${rounded(x)} ${rounded(y)}`).join("");
  }

  // Draws what moves: `curves` are {name, points, style}, and `points` the distributions by name.
  draw(curves, points) {
    const paths = curves.map(({ name, points, style }) => {
      const d = this.pathThrough(points.map((p) => this.place(p)));
      return svg("path", { d, "data-curve": name, ...style });
    });
    this.curves.replaceChildren(...paths, ...this.rightAngle(points));
    for (const [name, p] of Object.entries(points)) {
      const [x, y] = this.inside(this.place(p));
      this.points[name].setAttribute("transform", `translate(${x.toFixed(2)} ${y.toFixed(2)})`);
    }
    this.nameR(points);
  }

  // Where P or Q covers R, its letter stands beside it.
  nameR(points) {
    const [p, q, r] = ["P", "Q", "R"].map((name) => this.inside(this.place(points[name])));
    const cover = [p, q].find(([x, y]) => Math.hypot(x - r[0], y - r[1]) < COVERED);
    const aside = cover && cover[1] < r[1] - 1 ? 24 : -15;
    const letter = cover ? { y: aside, fill: this.theme.ink } : { y: 4.7, fill: "#000" };
    fill(this.points.R.lastChild, letter, []);
  }

  rightAngle(points) {
    const [p, q, r] = ["P", "Q", "R"].map((name) => this.place(points[name]));
    const legs = [p[0] - r[0], q[1] - r[1]];
    if (!this.spec.right_angle || legs.some((leg) => Math.abs(leg) < 1.6 * CORNER)) return [];
    const [dx, dy] = legs.map((leg) => Math.sign(leg) * 1.4 * CORNER);
    const d = `M${r[0] + dx} ${r[1]}v${dy}h${-dx}`;
    return [svg("path", { d, stroke: this.theme.ink, "stroke-width": 1.5, "data-curve": "angle" })];
  }

  // Moves p towards a pixel, and along the edge of the simplex where that is in the way.
  towards(start, pixel) {
    const goal = this.inside(pixel);
    let p = start;
    for (const along of [[0, 1], [0], [1], [0, 1], [0], [1]]) {
      const now = this.place(p);
      const by = goal.map((end, k) => (along.includes(k) ? (end - now[k]) / this.scale[k] : 0));
      const next = this.stepped(p, by);
      if (Math.min(...next) >= Math.min(SMALLEST, ...p)) p = next;
    }
    return p;
  }

  // Adds `by` to this panel's two coordinates, and keeps the third of the same system.
  stepped(p, by) {
    const { manifold } = this.owner;
    let tilted = p;
    let move = p.map(() => 0);
    this.spec.axes.forEach((axis, k) => {
      if (axis.kind === "theta") tilted = manifold.tilted(tilted, axis.element, by[k]);
      else {
        const unit = axis.move ?? manifold.etaMove(axis.element, 1);
        move = move.map((sum, i) => sum + by[k] * unit[i]);
      }
    });
    if (this.spec.right_angle) return manifold.mixed(shifted(p, move), tilted);
    return this.spec.axes[0].kind === "theta" ? tilted : shifted(p, move);
  }

  press(name, event) {
    if (event.button || !this.owner.data.movable.includes(name)) return;
    const [x, y] = this.inside(this.place(this.owner.ends[name]));
    const pointer = pointerIn(this.element, event);
    this.grip = [x - pointer.x, y - pointer.y];
    this.points[name].setPointerCapture(event.pointerId);
  }

  move(name, event) {
    if (!this.grip || !this.points[name].hasPointerCapture(event.pointerId)) return;
    const pointer = pointerIn(this.element, event);
    const pixel = [pointer.x + this.grip[0], pointer.y + this.grip[1]];
    this.owner.moved(name, this.towards(this.owner.ends[name], pixel));
  }

  release(name) {
    this.grip = null;
    this.owner.dropped(name);
  }

  key(name, event) {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    const p = this.owner.ends[name];
    const step = KEY_STEP * (event.shiftKey ? 4 : 1);
    const pixel = this.inside(this.place(p)).map((at, k) => at + step * KEYS[event.key][k]);
    this.owner.moved(name, this.towards(p, pixel));
    this.owner.dropped(name);
  }
}
