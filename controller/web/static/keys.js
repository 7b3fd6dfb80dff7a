/** The keys of a numeric keypad. */
const NAMED = { Escape: "*", Backspace: "-", Tab: "+", ",": ".", NumpadDecimal: ".", NumpadEnter: "Enter" };

/** A key as the numeric keypad prints it, whether or not Num Lock is on. Null for one that is not ours. */
export function keypadKey(event) {
  if (event.ctrlKey || event.altKey || event.metaKey) return null;
  const key = /^Numpad(\d)$/.exec(event.code)?.[1] ?? NAMED[event.code] ?? NAMED[event.key] ?? event.key;
  return key === "Enter" || key.length === 1 ? key : null;
}
