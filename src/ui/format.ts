/** The page is in English, and so are its numbers. Times are in the reader's zone. */
const LOCALE = "en-US";

export const count = new Intl.NumberFormat(LOCALE, { maximumFractionDigits: 0 }).format;
export const compact = new Intl.NumberFormat(LOCALE, { notation: "compact", maximumSignificantDigits: 3 }).format;

const cents = new Intl.NumberFormat(LOCALE, { style: "currency", currency: "USD" });
const small = new Intl.NumberFormat(LOCALE, { style: "currency", currency: "USD", maximumSignificantDigits: 2 });

/** One call may cost a fraction of a cent, and two such fractions must still be told apart. */
export function dollars(amount: number): string {
  return amount !== 0 && Math.abs(amount) < 0.01 ? small.format(amount) : cents.format(amount);
}

/** Only the whole is 100%. */
export function percent(share: number): string {
  const rounded = Math.round(share * 100);
  return `${count(share < 1 ? Math.min(rounded, 99) : rounded)}%`;
}

const moment = new Intl.DateTimeFormat(LOCALE, {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});
export function time(iso: string): string {
  return moment.format(new Date(iso));
}

export function plural(amount: number, one: string, many = `${one}s`): string {
  return `${count(amount)} ${amount === 1 ? one : many}`;
}

/** How `amount` stands to `base`, as in "12% less". */
export function relative(amount: number, base: number): string {
  if (base === 0) return amount === 0 ? "the same" : "more";
  const gap = Math.abs(amount - base) / base;
  return gap < 0.005 ? "the same" : `${percent(gap)} ${amount < base ? "less" : "more"}`;
}
