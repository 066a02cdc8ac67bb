// @ts-check
// The session's tabs, shown only when there are several. A title is the page's, and goes in as text.

/** @typedef {{id: string, url: string, title: string, current: boolean}} SceneTab broker.SceneTab */

const list = /** @type {HTMLSelectElement} */ (document.getElementById("tabs"));
const closeButton = /** @type {HTMLButtonElement} */ (document.getElementById("close-tab"));

let shown = "";

/**
 * @param {SceneTab[]} tabs
 * @param {boolean} holdsControl
 * @param {(input: {kind: string, text: string}) => void} drive
 */
export function showTabs(tabs, holdsControl, drive) {
  list.hidden = closeButton.hidden = tabs.length < 2;
  list.disabled = closeButton.disabled = !holdsControl;
  list.onchange = () => drive({ kind: "tab", text: list.value });
  closeButton.onclick = () => drive({ kind: "close-tab", text: list.value });
  const state = JSON.stringify(tabs);
  if (state === shown) return; // or a list that is open would close
  shown = state;
  list.replaceChildren(...tabs.map((tab) => new Option(`${tab.id} ${tab.title || tab.url}`, tab.id, false, tab.current)));
}
