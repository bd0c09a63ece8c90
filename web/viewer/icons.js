const SHAPES = {
  first: "M5 5h2v14H5zM14 6v12l-7-6zM21 6v12l-7-6z",
  previous: "M6 5h2.5v14H6zM19 5v14L9 12z",
  play: "M7 4v16l14-8z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M15.5 5H18v14h-2.5zM5 5v14l10-7z",
  last: "M17 5h2v14h-2zM10 6v12l7-6zM3 6v12l7-6z",
};

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function svg(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** @param {keyof typeof SHAPES} name */
export function icon(name) {
  const shape = svg("path", { d: SHAPES[name], fill: "currentColor" });
  return svg("svg", { viewBox: "0 0 24 24", width: "22", height: "22" }, shape);
}
