// A tiling growing, beside the 2×2 window that decides the next cell.

import { drawOutlines } from "./blocks.js";
import { colourOf, percent } from "./stage.js";

// Fills each cell for which `colourAt` gives a colour, and walls it off from other labels.
function drawCells(pen, labels, [rows, columns], [left, top], size, colourAt) {
  for (let i = 0; i < rows; i++) {
    for (let j = 0, start = 0; j < columns; j++) {
      const colour = colourAt(i, j);
      if (!colour) break;
      const last = j + 1 === columns || !colourAt(i, j + 1);
      if (!last && labels[i][j + 1] === labels[i][j]) continue;
      const width = (j + 1 - start) * size;
      pen.rect(left + start * size, top + i * size, width + 0.4, size + 0.4, { fill: colour });
      start = j + 1;
    }
  }
  const labelAt = (i, j) => (colourAt(i, j) ? labels[i][j] : undefined);
  drawOutlines(pen, [rows, columns], labelAt, [left, top], size);
}

export const tilingStage = ({ labels, colours, palette, steps, rule, cases, extents }) => {
  const [rows, columns] = [labels.length, labels[0].length];
  const size = Math.min(620 / columns, 390 / rows);
  const corner = [(640 - columns * size) / 2, 2];
  const colourAt = (i, j) => colourOf(palette, colours[labels[i][j]]);
  const cellOf = (step) => [Math.floor(step / columns), step % columns];

  function array(pen, step) {
    const { ink } = pen.theme;
    pen.rect(...corner, columns * size, rows * size, { stroke: ink, alpha: 0.3 });
    drawCells(
      pen,
      labels,
      extents?.[step] ?? [rows, columns],
      corner,
      size,
      (i, j) => (extents || i * columns + j < step) && colourAt(i, j),
    );
    if (extents || step === rows * columns) return;
    const [i, j] = cellOf(step);
    const [top, left] = [Math.max(i - 1, 0), Math.max(j - 1, 0)];
    for (const [stroke, width] of [
      [pen.theme.paper, 7],
      [ink, 3.5],
    ])
      pen.rect(
        corner[0] + left * size,
        corner[1] + top * size,
        (j + 1 - left) * size,
        (i + 1 - top) * size,
        { stroke, width },
      );
    if (size > 16)
      pen.text(corner[0] + (j + 0.5) * size, corner[1] + (i + 0.5) * size, "?", {
        size: Math.min(size * 0.7, 40),
        bold: true,
      });
  }

  function neighbours(pen, step, share) {
    const { ink } = pen.theme;
    if (step === rows * columns) return pen.text(280, 190, "The tiling is complete.", { size: 22 });
    const [i, j] = cellOf(step);
    const odds = rule[Math.floor(steps[step] / 3)];
    const taken = steps[step] % 3;
    pen.text(280, 14, "The next cell looks only at its three neighbours", { bold: true });
    // `joined` is the label that the new cell takes, if it takes an old one.
    const mini = (x, y, side, joined) => {
      const labelAt = (di, dj) => (di && dj ? joined : labels[i + di - 1]?.[j + dj - 1]);
      const last = joined === undefined ? null : colourOf(palette, colours[joined]);
      [
        [-1, -1, "D"],
        [-1, 0, "U"],
        [0, -1, "L"],
        [0, 0, ""],
      ].forEach(([di, dj, name]) => {
        if (i + di < 0 || j + dj < 0) return;
        const fill = name ? colourAt(i + di, j + dj) : last;
        const at = [x + dj * side, y + di * side];
        pen.rect(...at, side, side, fill ? { fill } : { stroke: ink, dash: [5, 4] });
        pen.text(
          at[0] + side / 2,
          at[1] + side / 2,
          name || (fill ? "" : side > 50 ? "?" : "new"),
          { size: name || side > 50 ? 22 : 17, bold: true, fill: fill ? "#111" : ink },
        );
      });
      drawOutlines(pen, [2, 2], labelAt, [x - side, y - side], side);
    };
    mini(280, 102, 62);
    ["joins L", "joins U", "starts a block"].forEach((name, move) => {
      const x = 110 + 170 * move;
      const possible = odds[move] > 0;
      const alpha = possible ? 1 : 0.3;
      if (share > 0.5 && move === taken) pen.rect(x - 76, 186, 152, 206, { stroke: ink, width: 3 });
      if (possible) mini(x, 248, 48, [labels[i][j - 1], labels[i - 1]?.[j]][move]);
      pen.text(x, 322, name, { size: 19, alpha });
      pen.text(x, 360, percent(odds[move]), { size: 30, bold: true, alpha });
    });
  }

  const caption = (step) =>
    extents
      ? cases[step]
      : step < rows * columns
        ? cases[Math.floor(steps[step] / 3)]
        : cases.at(-1);
  const centred = { width: 1200, draw: (pen, step) => pen.within(280, 0, () => array(pen, step)) };
  return {
    panels: extents
      ? [centred]
      : [
          { width: 640, draw: array },
          { width: 560, draw: neighbours },
        ],
    caption,
  };
};
