// Turns a mouse, a wheel and fingers into taps, sideways drags and zooms.

/**
 * @typedef {object} Gestures
 * @property {(event: PointerEvent) => void} tap
 * @property {(pixels: number) => void} pan The content moves right by this much.
 * @property {(factor: number, x: number) => void} zoom The content grows by this much around `x`.
 */

const LONGEST_TAP = 6;
const ZOOM_PER_WHEEL_PIXEL = 1.005;

/** @param {HTMLElement} target @param {Gestures} gestures */
export function listenForGestures(target, gestures) {
  /** @type {Map<number, number>} The x of each pointer that is down. */
  const pointers = new Map();
  let travelled = 0;

  target.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    travelled = pointers.size ? Infinity : 0;
    pointers.set(event.pointerId, event.offsetX);
    target.setPointerCapture(event.pointerId);
  });
  target.addEventListener('pointermove', ({ pointerId, offsetX: x }) => {
    const before = pointers.get(pointerId);
    if (before === undefined) return;
    pointers.set(pointerId, x);
    travelled += Math.abs(x - before);
    const other = [...pointers].find(([id]) => id !== pointerId)?.[1];
    if (other !== undefined) {
      const [from, to] = [before, x].map((position) => Math.max(Math.abs(position - other), LONGEST_TAP));
      gestures.zoom(to / from, other);
    } else if (travelled > LONGEST_TAP) {
      gestures.pan(x - before);
    }
  });
  target.addEventListener('pointerup', (event) => {
    if (pointers.delete(event.pointerId) && travelled <= LONGEST_TAP) gestures.tap(event);
  });
  target.addEventListener('pointercancel', ({ pointerId }) => pointers.delete(pointerId));

  // A pinch on a touchpad arrives as the wheel with Ctrl. Unless the target can pan, the browser keeps it.
  target.addEventListener('wheel', (event) => {
    const { deltaX, deltaY, ctrlKey, metaKey, offsetX } = event;
    if (!target.classList.contains('pannable')) return;
    if (ctrlKey || metaKey) gestures.zoom(ZOOM_PER_WHEEL_PIXEL ** -deltaY, offsetX);
    else if (Math.abs(deltaX) > Math.abs(deltaY)) gestures.pan(-deltaX);
    else return;
    event.preventDefault();
  }, { passive: false });
}
