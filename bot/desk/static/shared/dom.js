// Views are functions from state to a tree of `h` nodes, and `redraw` patches the page to match.
// Strings only ever become text nodes, and elements are kept, so focus and typing survive updates.

const SVG = "http://www.w3.org/2000/svg";
const SVG_TAGS = new Set(["svg", "path"]);

const views = new Map();
const drawnAs = new WeakMap();
let due = false;
let focusTarget = null;

/** Describe an element: `h("a.button", { href }, "Open")`. A `key` tells list items apart. */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const className = [...classes, props?.class].filter(Boolean).join(" ") || null;
  return { tag, props: { ...props, class: className }, children };
}

/** Keep `root` showing `view()`. */
export function mount(root, view) {
  views.set(root, view);
  redraw();
}

/** Draw soon. Event handlers need not call this: a draw follows each of them. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    due = false;
    const held = document.activeElement;
    const around = held?.parentElement?.closest("[tabindex]");
    for (const [root, view] of views) patchChildren(root, [view()]);
    if (focusTarget) document.querySelector(focusTarget)?.focus();
    // Otherwise a control that goes away sends the keyboard back to the top of the page.
    else if (!held?.isConnected) around?.focus({ preventScroll: true });
    focusTarget = null;
  });
}

/** Move the focus once the next draw is done. Only for answers to the user's own actions. */
export function focus(selector) {
  focusTarget = selector;
  redraw();
}

// An empty child keeps its position, so that a sibling which comes and goes rebuilds nothing.
function* identified(children, path = "") {
  for (const [index, child] of children.entries()) {
    if (Array.isArray(child)) yield* identified(child, `${path}${index}/`);
    else if (child?.tag) yield [`${path}${child.props.key ?? index} ${child.tag}`, child];
    else if (child || child === 0) yield [`${path}${index}`, String(child)];
  }
}

function patchChildren(parent, children) {
  const old = new Map([...parent.childNodes].map((node) => [drawnAs.get(node)?.id ?? node, node]));
  const nodes = [...identified(children)].map(([id, child]) => {
    const node = old.get(id) ?? create(child);
    old.delete(id);
    patch(node, child);
    drawnAs.set(node, { id, props: child.props });
    return node;
  });
  for (const node of old.values()) node.remove();

  let cursor = parent.firstChild;
  for (const node of nodes) {
    // Moving a node blurs it, so the others move around the one that holds the focus.
    if (node === cursor || node.contains(document.activeElement)) cursor = node.nextSibling;
    else parent.insertBefore(node, cursor);
  }
}

function create({ tag }) {
  if (!tag) return document.createTextNode("");
  return SVG_TAGS.has(tag) ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function patch(node, child) {
  if (!child.tag) {
    if (node.data !== child) node.data = child;
    return;
  }
  const before = drawnAs.get(node)?.props ?? {};
  const { props } = child;
  for (const name of Object.keys({ ...before, ...props })) {
    if (name !== "key" && name !== "value" && props[name] !== before[name]) {
      setProp(node, name, props[name]);
    }
  }
  patchChildren(node, child.children);
  // After the children, since a select needs its options. Without `value` a field is left alone.
  if ("value" in props && node.value !== String(props.value)) node.value = props.value;
}

function setProp(node, name, value) {
  if (name.startsWith("on")) {
    node[name] = (event) => {
      value?.(event);
      redraw();
    };
  } else if (name.startsWith("--")) node.style.setProperty(name, value ?? "");
  else if (name === "defaultValue") node.defaultValue = value ?? "";
  else if (value == null) node.removeAttribute(name);
  else if (typeof value !== "boolean" || name.startsWith("aria-")) node.setAttribute(name, value);
  else node.toggleAttribute(name, value);
}
