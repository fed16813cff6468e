// What the player's stages share.
// A stage has `panels` ({width, draw(pen, step, share)}, all PANEL_HEIGHT high unless it has a
// `height`) and `caption(step)`.
// `step` events have happened, and the next is `share` of the way there. If the stage `glides`,
// a step forward by hand is shown in motion too.

export const PANEL_HEIGHT = 400;

export const percent = (share) =>
  share > 0 && share < 0.005
    ? "<1%"
    : share < 1 && share > 0.995
      ? ">99%"
      : `${Math.round(share * 100)}%`;
export const shortened = (words, most) =>
  words.length > most ? `${words.slice(0, most - 1)}…` : words;

// Past the palette, hues a golden angle apart.
export const colourOf = (palette, k) =>
  palette[k] ?? `hsl(${(k * 137.5) % 360} 50% ${[45, 70, 58][k % 3]}%)`;

// A, B, C, … for the first 26.
export const letterOf = (k) => (k < 26 ? String.fromCharCode(65 + k) : "");
