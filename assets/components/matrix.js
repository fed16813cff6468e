// A matrix whose rows, columns and block outlines glide to the places that Python gives them.

import { component, View } from "./component.js";
import { fill, html, svg, themeOf } from "./dom.js";
import { clamp } from "./numbers.js";
import { saveButtons } from "./save.js";

const GLIDE = 350; // milliseconds

function channels(colour) {
  const probe = document.createElement("canvas").getContext("2d");
  probe.fillStyle = colour;
  probe.fillRect(0, 0, 1, 1);
  return probe.getImageData(0, 0, 1, 1).data;
}

class MatrixView extends View {
  constructor(root, channel) {
    super(root, channel);
    this.picture = svg("svg", {
      width: "100%",
      role: "img",
      "aria-label": "The sorted matrix and its blocks",
    });
    this.pixels = document.createElement("canvas");
    this.legend = html("span", { class: "gap quiet" });
    root.append(
      html(
        "div",
        { class: "frame" },
        this.picture,
        html(
          "div",
          { class: "bar" },
          this.legend,
          saveButtons(() => this.picture, "blocks"),
        ),
      ),
    );
    this.picture.onpointermove = this.picture.onpointerleave = (event) =>
      this.describe(this.cellAt(event));
    this.picture.onclick = (event) => {
      const [i, j] = this.cellAt(event) ?? [];
      const block = this.data.boxes.findIndex(
        ([top, bottom, left, right]) => top <= i && i < bottom && left <= j && j < right,
      );
      this.channel.send("select", { block: block < 0 ? null : block });
    };
  }

  update(data) {
    const same = data.cells === this.data?.cells;
    const before = same ? this.now : data;
    const began = performance.now();
    const still =
      !same ||
      JSON.stringify([data.ranks, data.boxes]) ===
        JSON.stringify([this.data.ranks, this.data.boxes]) ||
      matchMedia("(prefers-reduced-motion)").matches;
    const { paper } = themeOf(this.root);
    const [low, high] = [channels(paper), channels(data.colours.high)];
    this.shades = data.names.map((_, k) =>
      data.categorical
        ? channels(data.colours.levels[k] ?? `hsl(${(k * 137.5) % 360} 50% 55%)`)
        : low.map((from, c) => from + ((high[c] - from) * k) / Math.max(data.names.length - 1, 1)),
    );
    this.data = data;
    const glide = () => {
      if (this.data !== data) return;
      const share = still ? 1 : Math.min((performance.now() - began) / GLIDE, 1);
      const mixed = (from, to) =>
        to.map((value, k) => (from ?? to)[k] + (value - (from ?? to)[k]) * share);
      this.now = {
        ranks: data.ranks.map((ranks, side) => mixed(before.ranks[side], ranks)),
        boxes: data.boxes.map((box, b) => mixed(before.boxes[b], box)),
      };
      this.draw();
      if (share < 1) requestAnimationFrame(glide);
    };
    glide();
    this.describe(null);
  }

  draw() {
    const { cells, labels, colours, height, selected } = this.data;
    const { ink, font } = themeOf(this.root);
    const width = this.root.clientWidth - 2;
    if (width <= 0) return; // taken off the page during a glide
    this.orders = this.now.ranks.map((ranks) =>
      ranks.map((_, k) => k).sort((a, b) => ranks[a] - ranks[b]),
    );
    const [rows, columns] = this.orders;
    const image = new ImageData(columns.length, rows.length);
    const missing = [138, 143, 152, 130];
    rows.forEach((i, y) => {
      columns.forEach((j, x) => {
        image.data.set(
          this.shades[cells.charCodeAt(i * columns.length + j) - 48] ?? missing,
          4 * (y * columns.length + x),
        );
      });
    });
    Object.assign(this.pixels, { width: image.width, height: image.height })
      .getContext("2d")
      .putImageData(image, 0, 0);

    const reach = (side) =>
      Math.min(18, Math.max(...labels[side].map((label) => label.length))) * 6.4 + 10;
    const named = [(height - 50) / rows.length >= 6.8, (width - 50) / columns.length >= 6.8];
    const [left, top] = [named[0] ? reach(0) : 8, named[1] ? reach(1) * 0.9 : 8];
    const down = Math.min((height - top - 8) / rows.length, 60);
    const across = Math.min((width - left - 8) / columns.length, Math.max(down * 3, 12));
    const box = {
      x: left + (width - left - 8 - across * columns.length) / 2,
      y: top,
      width: across * columns.length,
      height: down * rows.length,
      down,
      across,
    };
    this.box = box;
    const outline = ([t, b, l, r]) =>
      `M${box.x + l * across} ${top + t * down}H${box.x + r * across}V${top + b * down}H${box.x + l * across}Z`;
    const name = (side, k, attributes, size) =>
      svg(
        "text",
        { fill: ink, "font-size": clamp(size, 8.5, 14), ...attributes },
        labels[side][k].slice(0, 18),
      );
    fill(this.picture, { height, "font-family": font }, []).replaceChildren(
      svg("image", {
        x: box.x,
        y: top,
        width: box.width,
        height: box.height,
        href: this.pixels.toDataURL(),
        preserveAspectRatio: "none",
        style: "image-rendering:pixelated",
      }),
      svg("path", {
        d: this.now.boxes.map(outline).join(""),
        class: "blocks",
        fill: "none",
        stroke: colours.wall,
        "stroke-width": this.now.boxes.length > 60 ? 1 : 2.5,
      }),
      svg("path", {
        d: this.now.boxes[selected] ? outline(this.now.boxes[selected]) : "",
        fill: "none",
        stroke: colours.selected,
        "stroke-width": 5,
      }),
      ...(named[0]
        ? rows.map((k, y) =>
            name(0, k, { x: box.x - 5, y: top + (y + 0.5) * down + 4, "text-anchor": "end" }, down),
          )
        : []),
      ...(named[1]
        ? columns.map((k, x) =>
            name(
              1,
              k,
              { transform: `translate(${box.x + (x + 0.5) * across + 4} ${top - 4}) rotate(-75)` },
              across,
            ),
          )
        : []),
    );
  }

  cellAt(event) {
    const frame = this.picture.getBoundingClientRect();
    const { x, y, down, across } = this.box;
    const cell = [
      Math.floor((event.clientY - frame.top - y) / down),
      Math.floor((event.clientX - frame.left - x) / across),
    ];
    return cell.every((k, side) => k >= 0 && k < this.orders[side].length) ? cell : null;
  }

  describe(cell) {
    const { cells, labels, names, part, categorical } = this.data;
    if (cell) {
      const [i, j] = cell.map((k, side) => this.orders[side][k]);
      this.legend.textContent = `${labels[0][i]}, ${labels[1][j]}: ${names[cells.charCodeAt(i * labels[1].length + j) - 48] ?? "missing"}`;
      return;
    }
    const swatch = (colour, words) =>
      html(
        "span",
        {},
        html(
          "span",
          { style: `color:rgb(${colour.slice(0, 3).join(" ")});text-shadow:0 0 1px gray` },
          "■ ",
        ),
        `${words}\u2003`,
      );
    const shown = categorical
      ? names.slice(0, 6).map((_, k) => k)
      : [...new Set([0, names.length - 1])];
    this.legend.replaceChildren(
      ...shown.map((k) => swatch(this.shades[k], names[k])),
      cells.includes(".") ? swatch([170, 173, 180], "missing") : "",
      part,
    );
  }
}

export default component(MatrixView);
