// A scatter plot whose clusters have a colour, an outline and a number. Positions run from 0 to 1.

import { colourOf } from "./stage.js";

const [LEFT, BELOW] = [12, 44]; // room for the axes, before the width of the ticks' text
const TURN = Array.from({ length: 49 }, (_, k) => (k * Math.PI) / 24);

// Where the plotting area lies in a picture of this size.
export function plotArea({ axes }, width, height) {
  const left = LEFT + 20 + 8 * Math.max(0, ...axes[1].ticks.map(([, words]) => words.length));
  const area = { left, top: 8, width: width - left - 12, height: height - 8 - BELOW };
  area.at = ([x, y]) => [left + x * area.width, area.top + (1 - y) * area.height];
  return area;
}

function drawAxes(pen, [across, up], area) {
  const { left, top, width, height, at } = area;
  const small = { size: 14 };
  pen.rect(left, top, width, height, { stroke: pen.theme.ink, alpha: 0.3 });
  const longest = Math.max(0, ...across.ticks.map(([, words]) => words.length));
  const every = Math.ceil((across.ticks.length * (8 * longest + 8)) / width);
  across.ticks.forEach(([x, words], k) => {
    if (k % every === 0) pen.text(at([x, 0])[0], top + height + 12, words, small);
  });
  for (const [y, words] of up.ticks)
    pen.text(left - 5, at([0, y])[1], words, { ...small, align: "right" });
  pen.text(left + width / 2, top + height + 32, across.title, { size: 16 });
  pen.within(LEFT, top + height / 2, () => pen.text(0, 0, up.title, { size: 16 }), -90);
}

// A cluster's number on a disc of its colour.
export function drawBadge(pen, x, y, label, palette) {
  pen.circle(x, y, 11, { fill: pen.theme.paper, stroke: colourOf(palette, label), width: 3 });
  pen.text(x, y, `${label}`, { size: 14, bold: true });
}

export function drawScatter(pen, { axes, points, palette }, { labels, ellipses }, area) {
  const radius = points.length > 1000 ? 2 : points.length > 100 ? 3.6 : 6;
  drawAxes(pen, axes, area);
  points.forEach((point, i) => {
    pen.circle(...area.at(point), radius, { fill: colourOf(palette, labels[i]), alpha: 0.85 });
  });
  const inside = (share) => Math.min(Math.max(share, 0), 1);
  for (const { centre, halves } of ellipses) {
    const outline = TURN.map((angle) =>
      area.at(
        centre.map((c, j) =>
          inside(c + halves[0][j] * Math.cos(angle) + halves[1][j] * Math.sin(angle)),
        ),
      ),
    );
    pen.lines([outline], { stroke: pen.theme.ink, width: 1.5, alpha: 0.7 });
  }
  // Among few points a badge would hide one, so it stands beside the top of its ellipse.
  for (const { label, centre, halves } of ellipses) {
    const rise = points.length > 100 ? 0 : Math.hypot(halves[0][1], halves[1][1]) + 0.055;
    const y = centre[1] + rise < 0.98 ? centre[1] + rise : centre[1] - rise;
    drawBadge(pen, ...area.at([centre[0], inside(y)]), label, palette);
  }
}
