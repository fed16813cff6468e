// Partitions of the unit square, the rows and columns that fall on them, and the arrays that result.
// A frame says how much of each is in view; `sorted` runs from 0 (as drawn) to 1 (unshuffled).

import { drawOutlines, OUTLINE } from "./blocks.js";
import { between, eased } from "./numbers.js";
import { colourOf } from "./stage.js";

function drawSquare(pen, model, frame, palette, [left, top], side) {
  const { ink } = pen.theme;
  const x = (share) => left + share * side;
  const y = (share) => top + share * side;
  const [bottom, right] = [model.row_edges.at(-1), model.column_edges.at(-1)];
  pen.rect(left, top, side, side, { stroke: ink, alpha: 0.6 });
  model.boxes.forEach(([y0, y1, x0, x1], block) => {
    const end = Math.min(y1, frame.painted);
    if (end > y0)
      pen.rect(x(x0), y(y0), (x1 - x0) * side, (end - y0) * side, {
        fill: colourOf(palette, model.colours[block]),
        stroke: OUTLINE,
      });
  });
  const guides = [
    ...model.row_edges.slice(1, frame.row_pieces + 1).map((edge) => [
      [x(0) - 8, y(edge)],
      [x(right), y(edge)],
    ]),
    ...model.column_edges.slice(1, frame.column_pieces + 1).map((edge) => [
      [x(edge), y(0) - 8],
      [x(edge), y(bottom)],
    ]),
  ];
  pen.lines(guides, { stroke: ink, alpha: frame.painted ? 0.35 : 0.8, dash: [4, 4] });
  pen.lines(
    model.cuts.slice(0, frame.cuts).map(([y0, x0, y1, x1]) => [
      [x(x0), y(y0)],
      [x(x1), y(y1)],
    ]),
    { stroke: frame.painted ? OUTLINE : ink, width: 2 },
  );
  for (const spot of model.row_spots.slice(0, frame.rows))
    pen.circle(left - 13, y(spot), 4, { fill: ink });
  for (const spot of model.column_spots.slice(0, frame.columns))
    pen.circle(x(spot), top - 13, 4, { fill: ink });
  if (frame.falling === "row")
    pen.lines(
      [
        [
          [left - 13, y(model.row_spots[frame.rows - 1])],
          [x(1), y(model.row_spots[frame.rows - 1])],
        ],
      ],
      { stroke: ink, width: 3 },
    );
  if (frame.falling === "column")
    pen.lines(
      [
        [
          [x(model.column_spots[frame.columns - 1]), top - 13],
          [x(model.column_spots[frame.columns - 1]), y(1)],
        ],
      ],
      { stroke: ink, width: 3 },
    );
}

function drawArray(pen, model, frame, sorted, palette, [left, top], side) {
  const { labels, row_ranks, column_ranks, noisy } = model;
  const size = side / Math.max(labels.length, labels[0].length);
  pen.rect(left, top, size * labels[0].length, size * labels.length, {
    stroke: pen.theme.ink,
    alpha: 0.4,
  });
  for (let i = 0; i < frame.rows; i++) {
    for (let j = 0; j < frame.columns; j++) {
      if (frame.noisy && !noisy[i][j]) continue;
      const gap = size > 14 ? 0.7 : -0.4;
      const fill = frame.noisy ? pen.theme.ink : colourOf(palette, model.colours[labels[i][j]]);
      pen.rect(
        left + between(j, column_ranks[j], sorted) * size,
        top + between(i, row_ranks[i], sorted) * size,
        size - gap,
        size - gap,
        { fill },
      );
    }
  }
  if (frame.noisy || (sorted > 0 && sorted < 1)) return;
  const lineAt = (ranks) => ranks.map((_, place) => (sorted ? ranks.indexOf(place) : place));
  const [rows, columns] = [lineAt(row_ranks), lineAt(column_ranks)];
  const labelAt = (i, j) => labels[rows[i]][columns[j]];
  drawOutlines(pen, [frame.rows, frame.columns], labelAt, [left, top], size);
}

export const arraysStage = ({ models, captions, palette }) => {
  const sortedAt = ({ frames }, step, share) =>
    between(frames[step].sorted, (frames[step + 1] ?? frames[step]).sorted, eased(share));
  const titled = (width, title, draw) => ({
    width,
    draw(pen, step, share) {
      pen.text(width / 2, 10, title, { bold: true, size: 19 });
      draw(pen, step, share);
    },
  });
  const [only] = models;
  const panels =
    models.length === 1
      ? [
          titled(600, "The unit square", (pen, step) =>
            drawSquare(pen, only, only.frames[step], palette, [130, 48], 345),
          ),
          titled(600, "The array", (pen, step, share) =>
            drawArray(
              pen,
              only,
              only.frames[step],
              sortedAt(only, step, share),
              palette,
              [128, 48],
              345,
            ),
          ),
        ]
      : models.map((model) =>
          titled(400, model.title, (pen, step, share) => {
            const frame = model.frames[step];
            if (frame.array)
              drawArray(pen, model, frame, sortedAt(model, step, share), palette, [32, 48], 345);
            else drawSquare(pen, model, frame, palette, [32, 48], 345);
          }),
        );
  return { panels, glides: true, caption: (step) => captions[step] };
};
