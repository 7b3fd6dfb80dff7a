/** Amounts in minor units, as the house prints them and as they are typed. */
let format = { currency: "USD", locale: "en_US", digits: 2 };

export const useMoneyFormat = (given) => (format = given);

export const hasDecimalCommas = () => new Intl.NumberFormat(format.locale.replaceAll("_", "-")).format(0.5).includes(",");

/** A round amount drops its decimals, unless `exact`. */
export function money(minorUnits, exact = false) {
  const { currency, locale, digits } = format;
  const shown = exact || minorUnits % 10 ** digits ? digits : 0;
  const options = { style: "currency", currency, minimumFractionDigits: shown, maximumFractionDigits: shown };
  return new Intl.NumberFormat(locale.replaceAll("_", "-"), options).format(asTyped(minorUnits));
}

export function asTyped(minorUnits) {
  if (minorUnits == null) return "";
  const digits = String(minorUnits).padStart(format.digits + 1, "0");
  const [whole, part] = [digits.slice(0, digits.length - format.digits), digits.slice(digits.length - format.digits)];
  return Number(part) ? `${whole}.${part}` : whole;
}

/** Worked on the digits, never through a float. Null for an empty field. */
export function fromTyped(text) {
  if (text === "") return null;
  const [whole, part = ""] = text.split(".");
  return Number(whole + part.padEnd(format.digits, "0"));
}

/** The amount that `money` prints as this text, with its currency's sign or without. Undefined if there is none. */
export function fromPrinted(text) {
  const [digits, typed] = [text.replace(/\D/g, "").slice(0, 12), text.replace(/\s/g, "")];
  const spellings = (amount) => [true, false].map((exact) => money(amount, exact).replace(/\s/g, "")).flatMap((printed) => [printed, printed.replace(/^\D+|\D+$/g, "")]);
  return [Number(digits), fromTyped(digits || "0")].find((amount) => spellings(amount).includes(typed));
}

export const canBeTyped = (text) => new RegExp(format.digits ? `^\\d{0,7}(\\.\\d{0,${format.digits}})?$` : "^\\d{0,9}$").test(text);
