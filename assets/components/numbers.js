// Small helpers for positions and animation.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
export const between = (a, b, share) => a + (b - a) * share;
export const eased = (share) => {
  const s = clamp(share, 0, 1);
  return s * s * (3 - 2 * s);
};
