// Controls are drawn again after every change. That must not disturb someone who has gone on to the next one.

/** @type {WeakMap<Element, {key: string, from: string}>} What each was made from. */
const made = new WeakMap();
/** @type {Node | null} The box with text that has not been sent yet. */
let typing = null;

addEventListener("input", ({ target }) => (typing = /** @type {Node} */ (target)), true);
addEventListener("focusout", () => (typing = null), true);
addEventListener(
  "change",
  (event) => {
    typing = null;
    for (const each of event.composedPath()) {
      const source = made.get(/** @type {Element} */ (each));
      if (source) source.from = ""; // it no longer shows that
    }
  },
  true,
);

/**
 * Give `parent` a child for each item, but keep one that is being typed in, or was made from the same value.
 * @param {Element} parent
 * @param {[key: string, from: unknown, make: () => Element][]} items
 */
export function renew(parent, items) {
  const old = new Map([...parent.children].map((child) => [made.get(child)?.key, child]));
  const focused = /** @type {HTMLInputElement} */ (document.activeElement);
  const { id, selectionStart = null, selectionEnd } = focused;
  const scrolled = [...parent.querySelectorAll("[id]:is(.boxes, .grid)")].map((each) => {
    const { id, scrollLeft, scrollTop } = each;
    return () => document.getElementById(id)?.scrollTo(scrollLeft, scrollTop);
  });
  const children = items.map(([key, value, make]) => {
    const [kept, from] = [old.get(key), JSON.stringify(value)];
    if (kept && ((from && made.get(kept)?.from === from) || kept.contains(typing))) return kept;
    const child = make();
    made.set(child, { key, from });
    return child;
  });
  for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
  children.forEach((child, at) => child === parent.children[at] || parent.insertBefore(child, parent.children[at]));
  scrolled.forEach((restore) => restore());
  const again = /** @type {HTMLInputElement | null} */ (focused.isConnected ? null : document.getElementById(id));
  again?.focus({ preventScroll: true });
  if (selectionStart !== null) again?.setSelectionRange(selectionStart, selectionEnd);
}
