// Fetching files in browsers and in Node.

import { PrallError } from "./errors.js";

/** A WebAssembly module, its bytes, or where to get them. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

/** Node's file system. It is not imported, since bundlers for the browser would object. */
function files(): typeof import("node:fs/promises") | undefined {
  return globalThis.process?.getBuiltinModule?.("node:fs/promises");
}

/** A relative address starts at the page. In Node, a string that is no URL is a path. */
export function address(place: string | URL): URL {
  const paths = globalThis.process?.getBuiltinModule?.("node:url");
  const isPath = typeof place === "string" && !/^[a-z][a-z+.-]+:/i.test(place);
  if (isPath && paths && !globalThis.location) return paths.pathToFileURL(place);
  return new URL(place, globalThis.document?.baseURI ?? globalThis.location?.href);
}

async function response(url: URL): Promise<Response> {
  try {
    const disk = url.protocol === "file:" ? files() : undefined;
    const type = { headers: { "content-type": "application/wasm" } };
    const answer = disk ? new Response(await disk.readFile(url), type) : await fetch(url);
    if (!answer.ok) throw new Error(`the server answered ${answer.status}`);
    return answer;
  } catch (cause) {
    throw new PrallError(`cannot read ${url}: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}

export async function bytesAt(url: URL): Promise<Uint8Array> {
  return new Uint8Array(await (await response(url)).arrayBuffer());
}

/** Starts one WebAssembly module once, however often it is asked to. A failed start can be tried again. */
export class Starter {
  #started: Promise<void> | undefined;
  #isReady = false;

  constructor(
    private readonly instantiate: (options: { module_or_path: WasmSource }) => Promise<unknown>,
    private readonly advice: string,
  ) {}

  start(source: WasmSource): Promise<void> {
    this.#started ??= this.#load(source).catch((error: unknown) => {
      this.#started = undefined;
      throw error;
    });
    return this.#started;
  }

  async #load(source: WasmSource): Promise<void> {
    const isPlace = typeof source === "string" || source instanceof URL;
    await this.instantiate({ module_or_path: isPlace ? await response(address(source)) : source });
    this.#isReady = true;
  }

  check(): void {
    if (!this.#isReady) throw new PrallError(this.advice);
  }
}
