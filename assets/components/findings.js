// The findings of a search as a network. Python supplies the places, on a grid of cells.

import { component, View } from "./component.js";
import { fill, html, svg, themeOf } from "./dom.js";
import { clamp } from "./numbers.js";
import { saveButtons } from "./save.js";

const DIRECTIONS = {
  together: "go together",
  apart: "exclude or oppose",
  mixed: "linked, by level",
};
const LEAST_ROW_HEIGHT = 31;
const DASHES = { apart: "7 4", mixed: "1 5" };

class Findings extends View {
  constructor(root, channel) {
    super(root, channel);
    this.picture = svg("svg", {
      role: "img",
      "aria-label": "The findings as a network. The table lists them too.",
    });
    this.scroller = html("div", { class: "scroller" }, this.picture);
    this.legend = html("span", { class: "legend" });
    this.hint = html("span", { class: "gap quiet hint" });
    const bar = html(
      "div",
      { class: "bar" },
      this.legend,
      this.hint,
      saveButtons(() => this.picture, "findings"),
    );
    root.append(html("div", { class: "frame" }, this.scroller, bar));
    this.picture.addEventListener("click", (event) => {
      const { finding, name } = event.target.closest("[data-finding], [data-name]")?.dataset ?? {};
      if (finding) channel.send("select", { label: finding });
      else channel.send("focus", { name: name ?? null });
    });
  }

  update(data) {
    if (JSON.stringify(data) === JSON.stringify(this.data)) return;
    const sample = (...parts) => svg("svg", { width: 26, height: 12 }, parts);
    const entries = Object.entries(DIRECTIONS)
      .filter(([direction]) => data.findings.some((finding) => finding.direction === direction))
      .map(([direction, words]) =>
        html(
          "span",
          {},
          sample(svg("path", { d: "M2 6H24", ...this.stroke(data, direction, 3) })),
          words,
        ),
      );
    if (data.nodes.some((node) => node.name === null)) entries.push(html("span", {}, "▲ triple"));
    this.legend.replaceChildren(...entries);
    super.update(data);
  }

  stroke(data, direction, width) {
    const cap = direction === "mixed" ? "round" : "butt";
    return {
      fill: "none",
      stroke: data.palette[direction],
      "stroke-width": width,
      "stroke-dasharray": DASHES[direction],
      "stroke-linecap": cap,
    };
  }

  draw() {
    const { data } = this;
    const theme = themeOf(this.root);
    const room = this.root.clientWidth - 2;
    if (room <= 0) return;
    const cellHeight = clamp(data.height / data.rows, LEAST_ROW_HEIGHT * theme.zoom, 130);
    const tall = cellHeight * data.rows > data.height + 1;
    const cellWidth = clamp((room - (tall ? 16 : 0)) / data.columns, data.letters * 5.6, 240);
    const size = clamp(
      (cellWidth / data.letters) * 2.05,
      12,
      (cellHeight < 42 ? 13 : 17) * theme.zoom,
    );
    const width = Math.max(cellWidth * data.columns, room - (tall ? 16 : 0));
    const height = Math.max(cellHeight * data.rows, data.height);
    const left = (width - cellWidth * data.columns) / 2;
    const top = (height - cellHeight * data.rows) / 2 - size * 0.6;
    const points = data.nodes.map((node) => ({
      ...node,
      x: left + node.x * cellWidth,
      y: top + node.y * cellHeight,
    }));

    const lit = new Set(data.lit ?? data.findings.keys());
    const litNodes = new Set([...lit].flatMap((k) => data.findings[k].lines.flat()));
    const findings = data.findings.map((finding, k) =>
      this.finding(finding, points, lit.has(k), cellWidth),
    );
    const nodes = points.map(
      (point, i) => point.name !== null && this.node(point, litNodes.has(i), size, theme),
    );
    this.hint.textContent = tall
      ? "Scroll down for more."
      : this.channel.session
        ? "Select a line or a name."
        : "";
    this.scroller.style.height = `${data.height}px`;
    fill(
      this.picture,
      {
        width: Math.floor(width),
        height: Math.floor(height),
        "font-family": theme.font,
        "text-anchor": "middle",
      },
      [],
    );
    this.picture.replaceChildren(...findings.reverse(), ...nodes.filter(Boolean));
  }

  // A long line is bowed, so that it is not taken for two that meet at a node on its way.
  finding({ label, lines, direction, width }, points, lit, cellWidth) {
    const d = lines
      .map(([from, to]) => {
        const a = points[from];
        const b = points[to];
        const bow = Math.hypot(b.x - a.x, b.y - a.y) > 1.4 * cellWidth ? 0.09 : 0;
        return `M${a.x} ${a.y}Q${(a.x + b.x) / 2 + bow * (a.y - b.y)} ${(a.y + b.y) / 2 + bow * (b.x - a.x)} ${b.x} ${b.y}`;
      })
      .join("");
    const hub = lines.length > 1 && points[lines[0][0]];
    return svg(
      "g",
      {
        class: "finding",
        "data-finding": label,
        "data-direction": direction,
        opacity: lit ? 1 : 0.12,
      },
      svg("title", {}, `${label}: ${DIRECTIONS[direction]}`),
      svg("path", {
        d,
        fill: "none",
        stroke: "#888",
        "stroke-opacity": 0,
        "stroke-width": 13,
        class: "target",
      }),
      svg("path", { d, ...this.stroke(this.data, direction, width) }),
      hub &&
        svg("path", {
          d: `M${hub.x} ${hub.y - 12}l11 19h-22z`,
          fill: this.data.palette[direction],
        }),
    );
  }

  node({ name, label, x, y }, lit, size, theme) {
    const halo = {
      stroke: theme.paper,
      "stroke-width": 4,
      "paint-order": "stroke",
      "stroke-linejoin": "round",
    };
    return svg(
      "g",
      {
        class: "variable",
        "data-name": name,
        transform: `translate(${x} ${y})`,
        fill: theme.ink,
        opacity: lit ? 1 : 0.3,
      },
      svg("title", {}, name),
      svg("circle", { r: name === this.data.focus ? 8 : 5.5, ...halo }),
      svg("text", { y: 6 + size, "font-size": size, "font-weight": 600, ...halo }, label),
    );
  }
}

export default component(Findings);
