// Numbers as people type and paste them.

/** A field of a form that cannot be sent as it is. */
export class Mistyped extends Error {
  constructor(
    readonly field: string,
    problem: string,
  ) {
    super(problem);
  }
}

/** With Western digits, and without invisible marks or spaces round it. */
export const plainDigits = (text: string) =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[٠-٩۰-۹]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .trim();

/** Thousands may be grouped. "1.5" and "1,5" are no whole numbers, and must not become 15. */
export function wholeNumber(text: string): number | undefined {
  const digits = plainDigits(text);
  return /^(\d{1,15}|\d{1,3}([,٬، ]\d{3}){1,4})$/.test(digits) ? Number(digits.replace(/\D/g, "")) : undefined;
}

/** Shares of a whole, largest first, with spaces, commas or slashes between them and with or without their signs. */
export function percents(text: string): number[] | undefined {
  const shares = plainDigits(text)
    .split(/[\s,،/%٪]+/)
    .filter(Boolean)
    .map((part) => wholeNumber(part) ?? 0);
  const falling = shares.every((share, place) => share > 0 && share <= (shares[place - 1] ?? share));
  return falling && shares.reduce((sum, share) => sum + share, 0) === 100 ? shares : undefined;
}
