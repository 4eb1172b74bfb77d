// The first match counts, since most browsers also name those that they descend from.
const BROWSERS = {
  Edge: /Edg(A|iOS)?\//,
  Opera: /OPR\//,
  "Samsung Internet": /SamsungBrowser\//,
  Firefox: /(Firefox|FxiOS)\//,
  Chrome: /(Chrome|CriOS)\//,
  Safari: /Safari\//,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  Windows: /Windows/,
  Mac: /Macintosh/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

/** What this browser is called in the player's list of devices, such as "Firefox, Android". */
export const deviceName = (agent = navigator.userAgent) =>
  [BROWSERS, SYSTEMS]
    .flatMap((names) => Object.entries(names).find(([, sign]) => sign.test(agent))?.[0] ?? [])
    .join(", ");
