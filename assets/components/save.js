// Saving a picture as SVG or PNG.

import { button, fill, html, svg, themeOf } from "./dom.js";

const SAVED_MARGIN = 12;
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what it must find
const NOT_IN_XML = /[\0-\x08\x0b\x0c\x0e-\x1f]/g;

function download(name, blob) {
  const link = html("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 10000);
}

// A copy whose frame is widened to take in every text and element that is partly in view.
function framedCopy(picture, paper) {
  const [width, height] = [picture.width.baseVal.value, picture.height.baseVal.value];
  const copy = fill(picture.cloneNode(true), { width, height }, []);
  const offstage = html("div", { style: "position:fixed;left:0;top:0;visibility:hidden" }, copy);
  document.body.append(offstage);
  const texts = [...copy.querySelectorAll("text")].map((text) => [
    text,
    text.getComputedTextLength(),
  ]);
  const boxes = [...copy.querySelectorAll("text, .node")]
    .map((part) => part.getBoundingClientRect())
    .filter((box) => box.right > 0 && box.left < width && box.bottom > 0 && box.top < height);
  offstage.remove();

  // A reader's program may lack this font, and take a wider one.
  for (const [text, length] of texts)
    fill(text, { textLength: length.toFixed(1), lengthAdjust: "spacingAndGlyphs" }, []);
  const x = Math.floor(Math.min(0, ...boxes.map((box) => box.left - SAVED_MARGIN)));
  const y = Math.floor(Math.min(0, ...boxes.map((box) => box.top - SAVED_MARGIN)));
  const size = {
    width: Math.ceil(Math.max(width, ...boxes.map((box) => box.right + SAVED_MARGIN))) - x,
    height: Math.ceil(Math.max(height, ...boxes.map((box) => box.bottom + SAVED_MARGIN))) - y,
  };
  const content = svg("g", { transform: `translate(${-x} ${-y})` }, [...copy.childNodes]);
  return fill(copy, size, [svg("rect", { ...size, fill: paper }), content]);
}

async function savePicture(picture, paper, name, format) {
  const copy = framedCopy(picture, paper);
  const [width, height] = [copy.width.baseVal.value, copy.height.baseVal.value];
  const text = new XMLSerializer().serializeToString(copy).replace(NOT_IN_XML, "");
  if (format === "svg") return download(`${name}.svg`, new Blob([text], { type: "image/svg+xml" }));
  const image = html("img", { src: `data:image/svg+xml,${encodeURIComponent(text)}` });
  await image.decode();
  const canvas = html("canvas", { width: 2 * width, height: 2 * height });
  canvas.getContext("2d").drawImage(image, 0, 0, 2 * width, 2 * height);
  canvas.toBlob((blob) => download(`${name}.png`, blob));
}
export const saveButtons = (picture, name) =>
  ["svg", "png"].map((format) =>
    button(format.toUpperCase(), `Save as ${format.toUpperCase()}`, (event) =>
      savePicture(picture(), themeOf(event.target).paper, name, format),
    ),
  );
