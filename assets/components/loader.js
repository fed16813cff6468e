// Loads modules that arrive as text (views/assets.py), since neither Streamlit nor a report has
// an address to import them from.

// `sources` maps each file's name to its text: a module after those it imports, and the
// component's own last. Returns a function that calls that last module's default export.
export function loadComponent(sources) {
  const addresses = {};
  let address;
  for (const [name, source] of Object.entries(sources)) {
    const linked = source.replace(
      / from "\.\/(.+?)";$/gm,
      (_, file) => ` from "${addresses[file]}";`,
    );
    const blob = new Blob([linked, `//# sourceURL=${name}`], { type: "text/javascript" });
    address = URL.createObjectURL(blob);
    addresses[name] = address;
  }
  const loading = import(address);
  return async (context) => (await loading).default(context);
}
