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
  // No screen loads anything later, so all but the licences is the first load.
  const size = [...fresh].reduce((sum, [file, bytes]) => sum + (file.endsWith(".txt") ? 0 : gzipSync(bytes).length), 0);

  console.log(`The ${name}'s first load is ${Math.round(size / 1000)} KB with gzip; the limit is ${BUDGET / 1000} KB.`);
  if (stale.length) console.error(`The ${name}'s committed build is stale (${stale.join(", ")}): run \`make web\`.`);
  if (stale.length || size >= BUDGET) process.exitCode = 1;
}
