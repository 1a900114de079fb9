import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./support.js";

const FOLDER = join(ROOT, "bindings/js");
const README = readFileSync(join(FOLDER, "README.md"), "utf8");

test("the README's snippets run in order", () => {
  const program = [...README.matchAll(/```js\n(.*?)```/gs)].map(([, snippet]) => snippet).join("\n");
  const input = program.replace("level.tmx", join(ROOT, "examples/level.tmx").replaceAll("\\", "/"));
  const said = execFileSync(process.execPath, ["--input-type=module"], {
    input,
    encoding: "utf8",
    cwd: import.meta.dirname,
  });
  // The first program's first impact.
  assert.match(said, /^0\.005167\d+ \[ 2\.8226/);
});

test("the README's links lead somewhere", () => {
  const links = [...README.matchAll(/\]\((?!https)([^)#]+)/g)].map(([, link]) => link);
  assert.ok(links.length > 0);
  assert.deepEqual(
    links.filter((link) => !existsSync(join(FOLDER, link))),
    [],
  );
});
