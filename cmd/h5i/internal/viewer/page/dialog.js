// @ts-check
// The page's dialogs and file choosers, and the files that a person gives it.

/**
 * @typedef {{id: number, kind: "alert" | "confirm" | "prompt" | "file" | "files", message: string, value: string}} SceneDialog
 * @typedef {{name: string, type: string, modified: number, data: string}} AttachedFile
 * @typedef {(input: {kind: string, count?: number, text?: string, files?: AttachedFile[]}) => void} Send
 */

const MAX_ATTACHED_MB = 32;

/** @param {string} id */
const part = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));
const [form, text, picker] = [part("dialog"), part("dialog-text"), part("dialog-files")];
let shown = "";

/** @param {File} file @returns {Promise<AttachedFile>} */
function readFile(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onerror = () => reject(new Error(`${file.name} cannot be read`));
    reader.onload = () => {
      const url = String(reader.result);
      resolve({ name: file.name, type: file.type, modified: file.lastModified, data: file.size ? url.slice(url.lastIndexOf(",") + 1) : "" });
    };
    reader.readAsDataURL(file);
  });
}

/** @param {File[]} files */
export async function readFiles(files) {
  if (files.reduce((size, file) => size + file.size, 0) > MAX_ATTACHED_MB << 20) {
    throw new Error(`the files may have ${MAX_ATTACHED_MB} MB together; h5i browser upload takes larger ones`);
  }
  return Promise.all(files.map(readFile));
}

/**
 * Shows a dialog, or with none hides the last, and gives the focus back.
 * @param {SceneDialog | undefined} dialog @param {string} origin @param {Send} send @param {HTMLElement} keys
 */
export function showDialog(dialog, origin, send, keys) {
  const identity = JSON.stringify(dialog ?? "");
  if (identity === shown) return;
  shown = identity;
  const hadFocus = form.contains(document.activeElement);
  form.hidden = !dialog;
  if (!dialog) return void (hadFocus && keys.focus());

  const wantsFiles = dialog.kind.startsWith("file");
  const dismiss = () => send({ kind: "dismiss", count: dialog.id });
  part("dialog-title").textContent = `The page at ${origin} ${wantsFiles ? "asks for a file" : "says"}`;
  part("dialog-message").textContent = wantsFiles ? "" : dialog.message;
  Object.assign(text, { hidden: dialog.kind !== "prompt", value: dialog.value });
  Object.assign(picker, { hidden: !wantsFiles, value: "", multiple: dialog.kind === "files", accept: wantsFiles ? dialog.message : "" });
  part("dialog-accept").hidden = wantsFiles;
  Object.assign(part("dialog-dismiss"), { hidden: dialog.kind === "alert", onclick: dismiss });
  form.onkeydown = (event) => void (event.key === "Escape" && dismiss());
  form.onsubmit = (event) => {
    event.preventDefault();
    send({ kind: "accept", count: dialog.id, text: text.hidden ? "" : text.value });
  };
  picker.onchange = () => {
    if (!picker.files?.length) return;
    readFiles([...picker.files]).then(
      (files) => send({ kind: "attach", files }),
      (error) => (part("dialog-message").textContent = error.message));
  };
  text.select();
  [text, picker, part("dialog-accept")].find((control) => !control.hidden)?.focus();
}
