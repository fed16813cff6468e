// Partitions whose lines are deleted or reordered until they are one, and the sum of their chances.
// Copies come down in step 1, change in step 2, and are added up in step 3.

import { drawOutlines, OUTLINE } from "./blocks.js";
import { between, eased } from "./numbers.js";
import { colourOf, letterOf } from "./stage.js";

const [UPPER, LOWER, NUMBERS] = [26, 128, 228]; // where the two rows of pictures and the sum are
const PITCH = 124;
const BIG = { size: 21, bold: true };

// Draws a partition about `middle`, with its lines `share` of the way to their new places.
function drawPartition(pen, labels, { rows, columns, palette, cell }, middle, top, share, marked) {
  const shape = [labels.length, labels[0].length];
  const left = middle - (between(shape[1], columns.length, share) * cell) / 2;
  const place = (kept, line) =>
    kept.includes(line) ? between(line, kept.indexOf(line), share) : line;
  for (const stays of [false, true]) {
    labels.forEach((row, i) => {
      row.forEach((label, j) => {
        if ((rows.includes(i) && columns.includes(j)) !== stays) return;
        const alpha = stays ? 1 : 1 - share;
        // Lines that pass each other swing out, so that both stay in view.
        const swing = stays ? 14 * Math.sin(Math.PI * share) : 0;
        const x = left + place(columns, j) * cell + swing * Math.sign(place(rows, i) - i);
        const y = top + place(rows, i) * cell + swing * Math.sign(place(columns, j) - j);
        pen.rect(x, y, cell + 0.3, cell + 0.3, { fill: colourOf(palette, label), alpha });
        pen.text(x + cell / 2, y + cell / 2, letterOf(label), { size: 14, fill: OUTLINE, alpha });
      });
    });
  }
  if (share > 0 && share < 1) return;
  const shown = share ? rows.map((i) => columns.map((j) => labels[i][j])) : labels;
  const [height, width] = [shown.length, shown[0].length];
  drawOutlines(pen, [height, width], (i, j) => shown[i][j], [left, top], cell);
  pen.rect(left, top, width * cell, height * cell, { stroke: pen.theme.ink, width: 1.5 });
  if (share || !marked) return;
  const [right, bottom] = [left + width * cell, top + height * cell];
  const gone = (kept, n) =>
    [...Array(n).keys()].filter((line) => !kept.includes(line)).map((line) => (line + 0.5) * cell);
  const strokes = [
    ...gone(rows, height).map((y) => [
      [left - 3, top + y],
      [right + 8, top + y],
    ]),
    ...gone(columns, width).map((x) => [
      [left + x, top - 6],
      [left + x, bottom + 4],
    ]),
  ];
  pen.lines(strokes, { stroke: pen.theme.ink, width: 1.5 });
  for (let i = 0; i < height; i++)
    pen.text(left - 12, top + (i + 0.5) * cell, `${i + 1}`, { size: 14 });
}

function termsPanel(run) {
  const middleOf = (k) => 640 - PITCH * (run.terms.length - k - 0.5);
  return {
    width: 660,
    draw(pen, step, share) {
      const time = step + eased(share);
      const [down, changed] = [Math.min(time, 1), Math.min(Math.max(time - 1, 0), 1)];
      const title =
        run.terms.length === 1
          ? "The one partition that gives this result"
          : "Every partition that gives this result";
      pen.text(630, 8, title, { bold: true, align: "right" });
      run.terms.forEach(({ labels, words, value }, k) => {
        const middle = middleOf(k);
        if (labels) drawPartition(pen, labels, run, middle, UPPER, 0, true);
        else pen.text(middle, UPPER + 39, words);
        if (labels && down)
          drawPartition(pen, labels, run, middle, between(UPPER, LOWER, down), changed, true);
        if (labels && down === 1) pen.text(middle, LOWER - 12, "↓");
        pen.text(middle, NUMBERS, value, { size: 20 });
        if (k && time > 2) pen.text(middle - PITCH / 2, NUMBERS, "+", { ...BIG, alpha: time - 2 });
      });
    },
  };
}

function comparisonPanel(run) {
  const { target, palette, cell } = run;
  const whole = { rows: [...target.keys()], columns: [...target[0].keys()], palette, cell };
  return {
    width: 540,
    draw(pen, step, share) {
      const alpha = Math.max(step + eased(share) - 2, 0);
      for (const [x, title] of [
        [100, "The result"],
        [310, `A ${run.size} array, drawn directly`],
      ]) {
        pen.text(x, LOWER - 20, title, { bold: true });
        drawPartition(pen, target, whole, x, LOWER, 0, false);
      }
      pen.text(100, NUMBERS, "?", { ...BIG, alpha: 1 - alpha });
      pen.text(310, NUMBERS, run.direct, BIG);
      pen.text(12, NUMBERS, "=", { ...BIG, alpha });
      pen.text(100, NUMBERS, run.total, { ...BIG, alpha });
      pen.text(205, NUMBERS, run.sign, { size: 34, bold: true, alpha });
    },
  };
}

export function sumStage(given) {
  const run = { ...given, cell: given.lines > 2 ? 26 : 38 };
  return {
    height: 244,
    glides: true,
    panels: [termsPanel(run), comparisonPanel(run)],
    caption: (step) => run.captions[step],
  };
}
