// The page's address holds the view, so that it can be passed on: `#TARGET?NAME=VALUE&...`. The
// target is what links.js leads to, and the rest is whatever the reader changed.

/** @param {string} hash */
function readAddress(hash) {
  const [target, query = ""] = hash.slice(1).split("?");
  return { target, choices: new URLSearchParams(query) };
}

const address = readAddress(location.hash);

function writeAddress() {
  const query = String(address.choices).replaceAll("%2F", "/").replaceAll("%2C", ",");
  const hash = `#${address.target}${query ? "?" : ""}${query}`;
  if (hash !== (location.hash || "#")) history.replaceState(null, "", hash);
}

export function addressTarget() {
  return address.target;
}

/** @param {string} target */
export function setAddressTarget(target) {
  address.target = target;
  writeAddress();
}

/** @param {string} name */
export function recall(name) {
  return address.choices.get(name);
}

/**
 * @param {string} name
 * @param {string} value Empty where it is as the page starts.
 */
export function remember(name, value) {
  if (value) address.choices.set(name, value);
  else address.choices.delete(name);
  writeAddress();
}

/**
 * Sets a control as the address has it, and keeps the address up to date from then on.
 * @param {string} name
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @returns {boolean} Whether it now differs from how the page starts.
 */
export function rememberControl(name, control) {
  const box = control instanceof HTMLInputElement && control.type === "checkbox" ? control : null;
  const read = () => (box ? String(box.checked) : control.value);
  const first = read();
  const wanted = recall(name) ?? first;
  if (box) box.checked = wanted === "true";
  else control.value = wanted;
  // A list that lacks the value has chosen nothing.
  if (read() !== wanted) control.value = first;
  control.addEventListener("input", () => remember(name, read() === first ? "" : read()));
  return read() !== first;
}

/** After a link within the page the choices stay. An address that brings its own starts afresh. */
export function takeNewAddress() {
  const { target, choices } = readAddress(location.hash);
  if (String(choices) && String(choices) !== String(address.choices)) location.reload();
  else setAddressTarget(target);
}
