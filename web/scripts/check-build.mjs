// Fails unless each committed build is what the source gives, and small enough.

import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";

const BUILDS = [
  { name: "game", root: ".", folder: "../services/taheet_gateway/static" },
  { name: "console", root: "console", folder: "../services/taheet_gateway/console_static" },
];
const BUDGET = 300_000;

const contents = (folder) =>
  new Map(
    readdirSync(folder, { recursive: true })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name))]),
  );

async function buildAfresh(root) {
  const outDir = mkdtempSync(join(tmpdir(), "taheet-web-"));
  try {
    await build({ root, logLevel: "warn", build: { outDir } });
    return contents(outDir);
  } finally {
    rmSync(outDir, { recursive: true });
  }
}

for (const { name, root, folder } of BUILDS) {
  const fresh = await buildAfresh(root);
  const committed = contents(folder);
  const stale = [...new Set([...fresh.keys(), ...committed.keys()])].filter(
    (file) => !(fresh.has(file) && committed.get(file)?.equals(fresh.get(file))),
  );
  const weigh = (files) => files.reduce((sum, file) => sum + gzipSync(fresh.get(file)).length, 0);
  const assets = [...fresh.keys()].filter((file) => file.startsWith("assets"));
  const later = assets.filter((file) => file.endsWith(".js") && !fresh.get("index.html").includes(file));
  const size = weigh(["index.html", "icon.svg", ...assets]) - weigh(later);

  const [first, rest, limit] = [size, weigh(later), BUDGET].map((bytes) => `${Math.round(bytes / 1000)} KB`);
  console.log(`The ${name}'s first load is ${first} with gzip, and ${rest} comes later; the limit is ${limit}.`);
  if (stale.length) console.error(`The ${name}'s committed build is stale (${stale.join(", ")}): run \`make web\`.`);
  if (stale.length || size >= BUDGET) process.exitCode = 1;
}
