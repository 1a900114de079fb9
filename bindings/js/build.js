// Builds `dist`: the two WebAssembly modules, the JavaScript around them, and the TypeScript in `src`.
// It needs Rust's wasm32-unknown-unknown target. With --dev it leaves out optimisation.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";

process.chdir(import.meta.dirname);

const TARGET = "wasm32-unknown-unknown";
const [profile, folder] = process.argv.includes("--dev") ? ["dev", "debug"] : ["wasm", "wasm"];

/** @param {string[]} words */
const cargo = (...words) => execFileSync("cargo", words, { stdio: ["ignore", "pipe", "inherit"], encoding: "utf8" });

cargo("build", "--locked", "--profile", profile, "--target", TARGET, "-p", "prall-js", "-p", "prall-js-levels");
const built = JSON.parse(cargo("metadata", "--no-deps", "--format-version", "1")).target_directory;
const modules = ["prall_js", "prall_js_levels"].map((name) => join(built, TARGET, folder, `${name}.wasm`));

for (const old of ["dist", "src/wasm"]) rmSync(old, { recursive: true, force: true });
cargo("run", "--locked", "-p", "prall-js-glue", "--", "src/wasm", ...modules);
cpSync("src/wasm", "dist/wasm", { recursive: true, filter: (path) => !path.endsWith(".d.ts") });

// Their output goes to stderr, since `npm pack` prints the tarball's name on stdout.
// Within `npm pack --dry-run` or `--global`, npm would pass those options on.
if (!existsSync("node_modules/typescript")) {
  execSync("npm ci --include=dev --no-dry-run --no-global --no-audit --no-fund", { stdio: ["ignore", 2, 2] });
}
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc"], { stdio: ["ignore", 2, 2] });
