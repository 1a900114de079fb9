// What a bundled game downloads of the package: its JavaScript and its dimension's WebAssembly. It needs an optimised build.

import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { build } from "vite";

/** In kB with gzip. They are a little above the present sizes, so that growth is noticed. */
const LIMITS = { 2: 690, 3: 840 };

for (const [dimensions, limit] of Object.entries(LIMITS)) {
  test(`a ${dimensions}D game downloads one engine, within ${limit} kB`, async (context) => {
    // Here, so that it finds the package as the tests do.
    const root = mkdtempSync(join(import.meta.dirname, "game-"));
    context.after(() => rmSync(root, { recursive: true }));
    const names = `Body, init, Joint, Shape, World${dimensions}`;
    const game = `import { ${names} } from "prall"; Object.assign(window, { ${names} });`;
    writeFileSync(join(root, "index.html"), `<script type="module">${game}</script>`);
    await build({ root, logLevel: "error" });

    const read = (/** @type {string} */ name) => readFileSync(join(root, "dist/assets", name));
    const scripts = readdirSync(join(root, "dist/assets")).filter((name) => name.endsWith(".js"));
    const engines = new Set(scripts.flatMap((name) => String(read(name)).match(/prall_[\w-]+\.wasm/g) ?? []));
    assert.deepEqual(
      [...engines].map((name) => name.slice(0, 8)),
      [`prall_${dimensions}d`],
    );

    const files = [...scripts, ...engines].map(read);
    const [gzip, brotli] = [gzipSync, brotliCompressSync].map((compress) =>
      Math.ceil(files.reduce((sum, file) => sum + compress(file).length, 0) / 1000),
    );
    context.diagnostic(`${gzip} kB with gzip, ${brotli} kB with Brotli`);
    assert.ok(gzip <= limit, `${gzip} kB`);
  });
}
