export type Value = string | number | bigint | Date | undefined;

// A spreadsheet runs the first as a formula and turns the second into a number or a date, whether quoted or not.
const FORMULA = /^[\s\p{C}]*[=+\-@]|^[\t\r\n]/u;
const FIGURES = /^[\s(]*\p{Sc}?[.,]?\p{Nd}[\p{Nd}\s.,:/%)e+-]*$|^(true|false)$/iu;

function field(value: Value): string {
  if (value instanceof Date) return value.toISOString();
  if (typeof value !== "string") return String(value ?? "");
  const text = value.replace(/[\u2066-\u2069]/g, "");
  const read = text.normalize("NFKC");
  return `"${FORMULA.test(read) || FIGURES.test(read) ? "'" : ""}${text.replaceAll('"', '""')}"`;
}

/** RFC 4180, after the byte order mark by which Excel knows UTF-8. */
export const csv = (rows: readonly Value[][]) =>
  `\uFEFF${rows.map((row) => `${row.map(field).join(",")}\r\n`).join("")}`;
