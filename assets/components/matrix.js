// A matrix whose rows, columns and block outlines glide to the places that Python gives them.

import { component, View } from "./component.js";
import { fill, html, pointerIn, svg, themeOf } from "./dom.js";
import { clamp } from "./numbers.js";
import { saveButtons } from "./save.js";

const GLIDE = 350; // milliseconds
const BAND = 9; // the width of the known classes, in pixels
const MAX_IN_LEGEND = 12;
const GROUP_SIZE = 12; // of the type that names a group of rows, in pixels

const ruler = document.createElement("canvas").getContext("2d");

/** Returns the labels, each ending in an ellipsis if it is wider than `room`, and their width. */
function fitted(labels, size, font, room) {
  ruler.font = `${size}px ${font}`;
  const width = (text) => ruler.measureText(text).width;
  const texts = labels.map((label) => {
    let text = label;
    for (let n = label.length - 1; n > 0 && width(text) > room; n--) text = `${label.slice(0, n)}…`;
    return text;
  });
  return { texts, size, reach: Math.max(...texts.map(width)) };
}

function colourOf(palette, k) {
  return palette[k] ?? `hsl(${(k * 137.5) % 360} 50% 55%)`;
}

function channels(colour) {
  const probe = document.createElement("canvas").getContext("2d");
  probe.fillStyle = colour;
  probe.fillRect(0, 0, 1, 1);
  return probe.getImageData(0, 0, 1, 1).data;
}

class MatrixView extends View {
  constructor(root, channel) {
    super(root, channel);
    this.picture = svg("svg", { width: "100%", role: "img" });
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
        ? channels(colourOf(data.colours.levels, k))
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
    const { cells, labels, colours, height, selected, banded, known, groups, title } = this.data;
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

    const spacings = [(height - 50) / rows.length, (width - 50) / columns.length];
    const [rowNames, columnNames] = spacings.map((spacing, side) =>
      spacing >= 6.8 && !banded[side]
        ? fitted(labels[side], clamp(spacing * 0.85, 8.5, 14), font, 0.3 * [width, height][side])
        : null,
    );
    const bands = [0, 1].map((side) => (known?.axis === side ? BAND + 3 : 0));
    const groupNames =
      !rowNames && groups.length
        ? fitted(
            groups.map((group) => group.name),
            GROUP_SIZE,
            font,
            0.3 * width,
          )
        : null;
    const left = ((rowNames ?? groupNames)?.reach ?? 0) + bands[0] + 10;
    const top = (columnNames?.reach ?? 0) + bands[1] + 10;
    const right = (columnNames?.reach ?? 0) * 0.26 + 8; // slanted labels lean to the right
    const down = Math.min((height - top - 8) / rows.length, 60);
    const across = Math.min((width - left - right) / columns.length, Math.max(down * 3, 30));
    const box = {
      x: left + (width - left - right - across * columns.length) / 2,
      y: top,
      width: across * columns.length,
      height: down * rows.length,
      down,
      across,
    };
    this.box = box;
    const outline = ([t, b, l, r]) =>
      `M${box.x + l * across} ${top + t * down}H${box.x + r * across}V${top + b * down}H${box.x + l * across}Z`;
    const name = ({ texts, size }, k, attributes) =>
      svg("text", { fill: ink, "font-size": size, ...attributes }, texts[k]);
    const mark = (k, at) =>
      svg("rect", {
        class: "known",
        fill: known.classes[k] < 0 ? "none" : colourOf(colours.known, known.classes[k]),
        "shape-rendering": "crispEdges",
        ...(known.axis
          ? { x: box.x + at * across, y: top - bands[1], width: across, height: BAND }
          : { x: box.x - bands[0], y: top + at * down, width: BAND, height: down }),
      });
    fill(this.picture, { height, "font-family": font, "aria-label": title }, []).replaceChildren(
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
        "stroke-width": this.now.boxes.length > 300 ? 0.4 : this.now.boxes.length > 60 ? 1 : 2.5,
      }),
      svg("path", {
        d: this.now.boxes[selected] ? outline(this.now.boxes[selected]) : "",
        fill: "none",
        stroke: colours.selected,
        "stroke-width": 5,
      }),
      ...(known ? this.orders[known.axis].map(mark) : []),
      ...(rowNames ? rows : []).map((k, y) =>
        name(rowNames, k, {
          x: box.x - 5 - bands[0],
          y: top + (y + 0.5) * down + rowNames.size / 3,
          "text-anchor": "end",
        }),
      ),
      ...(groupNames ? groups : []).flatMap((group, k) =>
        (group.bottom - group.top) * down < GROUP_SIZE - 1
          ? []
          : name(groupNames, k, {
              x: box.x - 5 - bands[0],
              y: top + ((group.top + group.bottom) / 2) * down + GROUP_SIZE / 3,
              "text-anchor": "end",
            }),
      ),
      ...(columnNames ? columns : []).map((k, x) =>
        name(columnNames, k, {
          transform: `translate(${box.x + (x + 0.5) * across + 3} ${top - 4 - bands[1]}) rotate(-75)`,
        }),
      ),
    );
  }

  cellAt(event) {
    const pointer = pointerIn(this.picture, event);
    const { x, y, down, across } = this.box;
    const cell = [Math.floor((pointer.y - y) / down), Math.floor((pointer.x - x) / across)];
    return cell.every((k, side) => k >= 0 && k < this.orders[side].length) ? cell : null;
  }

  describe(cell) {
    const { cells, labels, names, part, categorical, known, colours } = this.data;
    if (cell) {
      const [i, j] = cell.map((k, side) => this.orders[side][k]);
      this.legend.textContent = `${labels[0][i]}, ${labels[1][j]}: ${names[cells.charCodeAt(i * labels[1].length + j) - 48] ?? "missing"}`;
      return;
    }
    const swatch = (colour, words) =>
      html(
        "span",
        { style: "display:inline-block" },
        html(
          "span",
          { style: `color:rgb(${colour.slice(0, 3).join(" ")});text-shadow:0 0 1px gray` },
          "■ ",
        ),
        `${words}\u2003`,
      );
    const key = (words, channelsOf) => [
      ...words.slice(0, MAX_IN_LEGEND).map((word, k) => swatch(channelsOf(k), word)),
      words.length > MAX_IN_LEGEND ? `and ${words.length - MAX_IN_LEGEND} more\u2003` : "",
    ];
    const ends = [...new Set([0, names.length - 1])];
    this.legend.replaceChildren(
      ...(categorical
        ? key(names, (k) => this.shades[k])
        : ends.map((k) => swatch(this.shades[k], names[k]))),
      cells.includes(".") ? swatch([170, 173, 180], "missing") : "",
      ...key(known?.names ?? [], (k) => channels(colourOf(colours.known, k))),
      part,
    );
  }
}

export default component(MatrixView);
