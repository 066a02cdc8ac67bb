// @ts-check
// A button that acts changes the page, and so the second half of a double click would land on whatever has taken its place.

const DOUBLE_CLICK_MS = 600;
const DOUBLE_CLICK_PX = 5;

/**
 * Swallows each press that repeats a click on an element that acts, wherever it then lands.
 * @param {string} acting a selector
 */
export function ignoreRepeatedClicks(acting) {
  /** @type {MouseEvent | undefined} */
  let acted;
  let swallowing = false;
  let lastPress = -Infinity;

  /** @param {MouseEvent} event */
  const acts = ({ target }) => target instanceof Element && target.closest(acting) !== null;

  /** @param {MouseEvent} press */
  function repeats(press) {
    // The first half may have been in another document, as when the console's card gives way to the view's frame.
    const beganElsewhere = press.detail > 1 && press.timeStamp - lastPress > 2 * DOUBLE_CLICK_MS;
    lastPress = press.timeStamp;
    if (!acted) return beganElsewhere && acts(press);
    // The system counts clicks by the person's own setting. A finger's taps, and some remote desktops' clicks, are not counted.
    const isNear = Math.hypot(press.clientX - acted.clientX, press.clientY - acted.clientY) <= DOUBLE_CLICK_PX;
    return press.detail > 1 || (isNear && press.timeStamp - acted.timeStamp < DOUBLE_CLICK_MS);
  }

  /** @param {MouseEvent} event */
  function judge(event) {
    if (event.type === "click" && event.detail === 0) return; // from the keyboard
    if (event.type === "mousedown") swallowing = repeats(event);
    if (swallowing) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else if (event.type === "mousedown") {
      acted = undefined;
    } else if (event.type === "click" && acts(event)) {
      acted = event;
    }
  }

  for (const type of /** @type {const} */ (["mousedown", "mouseup", "click"])) addEventListener(type, judge, true);
}
