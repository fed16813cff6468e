// Outlines, so that blocks can be told apart without their colours.

export const OUTLINE = "#222";

// Draws a line between each two neighbouring cells with different labels. `labelAt` is undefined
// for a cell that is not in view.
export function drawOutlines(pen, [rows, columns], labelAt, [left, top], size) {
  const walls = [];
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) {
      const label = labelAt(i, j);
      const differs = (other) => label !== undefined && other !== undefined && other !== label;
      const [x, y] = [left + j * size, top + i * size];
      const corner = [x, y];
      if (i && differs(labelAt(i - 1, j))) walls.push([corner, [x + size, y]]);
      if (j && differs(labelAt(i, j - 1))) walls.push([corner, [x, y + size]]);
    }
  }
  pen.lines(walls, { stroke: OUTLINE, width: Math.min(3, Math.max(0.8, size / 12)) });
}
