// Draws the app's icons and the picture of link previews from public/icon.svg. The results are committed.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";

const inline = (path, type) => `url(data:${type};base64,${readFileSync(path, "base64")})`;
const font = (script) =>
  inline(`node_modules/@fontsource-variable/cairo/files/cairo-${script}-wght-normal.woff2`, "font/woff2");

const icon = readFileSync("public/icon.svg", "utf8");
const emblem = icon.replace(/<rect[^>]*>/, "");
const [star, spade] = emblem.match(/<path[^>]*>/g);
/** A launcher cuts its own shape out of this, and keeps only the middle 80% for sure. */
const filled = (share) => `<body style="background:#0d4a3e"><div style="width:${share}vw">${emblem}</div>`;
/** Android shows only the outline of a notification's badge. */
const badge = `<svg viewBox="0 0 64 64"><mask id="m">${star.replace(/#\w+/, "#fff")}${spade.replace(/#\w+/, "#000")}</mask>
  <rect width="64" height="64" fill="#fff" mask="url(#m)"/></svg>`;
// Some apps cut it to a square, so everything is in the middle.
const preview = `<body style="place-content:center;font:800 40px/1.5 Arabic,Latin;color:#f4f1e6;background:
  ${inline("src/styles/lattice.svg", "image/svg+xml")} center,radial-gradient(#17805f,#0e5a45 60%,#0a4134)">
  <div style="width:250px">${emblem}</div>
  <div style="font:1000 116px/1.25 Latin;color:#ffd983;letter-spacing:.06em;text-shadow:0 6px #0006">TAHEET</div>
  <div dir="rtl">تخلّص من أوراقك، ولا تكن الأخير</div>`;

const PICTURES = [
  ["icon-192.png", 192, 192, icon],
  ["icon-512.png", 512, 512, icon],
  ["icon-maskable.png", 512, 512, filled(76)],
  ["apple-touch-icon.png", 180, 180, filled(84)],
  ["badge.png", 96, 96, badge],
  ["preview.jpg", 1200, 630, preview],
];
const STYLE = `<style>
  @font-face { font-family: Arabic; font-weight: 200 1000; src: ${font("arabic")} }
  @font-face { font-family: Latin; font-weight: 200 1000; src: ${font("latin")} }
  body { margin: 0; height: 100vh; display: grid; place-items: center } svg { display: block; width: 100% }
</style>`;

const program = process.env.TAHEET_CHROMIUM ?? "chromium-headless-shell";
const executablePath = execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
const page = await browser.newPage();
for (const [name, width, height, html] of PICTURES) {
  await page.setViewportSize({ width, height });
  await page.setContent(`<!doctype html>${STYLE}${html}`);
  await page.screenshot({ path: `public/${name}`, omitBackground: true });
}
await browser.close();
