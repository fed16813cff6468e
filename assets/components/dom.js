// Making HTML and SVG elements, and reading the theme.

const SVG = "http://www.w3.org/2000/svg";

// Gives an element attributes, listeners (`onclick`) and children, and returns it.
export function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    // Not `element.onkeydown = …`: such a handler cancels the event whenever it returns false.
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false)
      element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}
export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS(SVG, tag), attributes, children);
export const button = (text, title, onclick) =>
  html("button", { type: "button", title, "aria-label": title, onclick }, text);

// Colours go into attributes, not style sheets, so that a saved picture keeps them.
export function themeOf(element) {
  const style = getComputedStyle(element);
  const value = (name) => style.getPropertyValue(`--st-${name}`).trim();
  const zoom = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  return { ink: value("text-color"), paper: value("background-color"), font: value("font"), zoom };
}

// Where the pointer is in an element's own pixels, which Present may have enlarged.
export function pointerIn(element, event) {
  const box = element.getBoundingClientRect();
  const scale = box.width / element.clientWidth || 1;
  return { x: (event.clientX - box.left) / scale, y: (event.clientY - box.top) / scale };
}
