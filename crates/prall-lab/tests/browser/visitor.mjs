// Someone who visits the lab's page. Nothing here sleeps: each action waits for frames or for a text.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
// Only a failure waits this long.
const PATIENCE = 180_000;

function findChromium() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? candidates.find(existsSync);
  if (!found) throw new Error("chromium is not on PATH; set CHROMIUM to a browser");
  return found;
}

async function serve(folder) {
  const server = createServer(async (request, response) => {
    const name = basename(new URL(request.url, "http://localhost").pathname) || "index.html";
    const content = await readFile(join(folder, name)).catch(() => null);
    response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return server;
}

export class Visitor {
  errors = [];

  /** Serves the built page in `folder`, and loads it. */
  static async arrive(folder, query = "", screen = { viewport: { width: 1280, height: 800 } }) {
    const visitor = new Visitor();
    // Without a graphics card, WebGL runs in software.
    const args = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"];
    // A pixel ratio that is only emulated does not reach the canvas's size in device pixels, as a real one does.
    args.push(`--force-device-scale-factor=${screen.deviceScaleFactor ?? 1}`);
    visitor.browser = await chromium.launch({ executablePath: findChromium(), args, timeout: PATIENCE });
    visitor.server = (await serve(folder)).unref();
    const page = (visitor.page = await visitor.browser.newPage(screen));
    page.setDefaultTimeout(PATIENCE);
    // After a panic nothing more will come, so every wait ends at once.
    const fail = (message) => {
      visitor.errors.push(message.split("\n", 2).join(" "));
      page.close();
    };
    page.on("pageerror", (error) => fail(String(error)));
    page.on("console", (message) => message.type() === "error" && fail(message.text()));
    await page.goto(`http://127.0.0.1:${visitor.server.address().port}/${query}`);
    await page.waitForFunction(() => window.lab?.widgets().length > 0 || /cannot start/.test(document.body.innerText));
    return visitor;
  }

  async leave() {
    await this.browser.close();
    this.server.close();
  }

  /** The lab draws in animation frames, so after these it has seen all input so far. */
  async settle() {
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
  }

  /** Waits for a widget whose text is, or matches, `text`. */
  async find(text) {
    const search = (text) =>
      window.lab.widgets().find(([shown]) => (text instanceof RegExp ? text.test(shown) : shown === text));
    const found = await this.page.waitForFunction(search, text).catch(async (error) => {
      const texts = await this.page.evaluate(() => window.lab.widgets().map(([shown]) => shown)).catch(() => []);
      throw new Error(`${text} never came. Shown: ${texts.join(" | ")}. Errors: ${this.errors}`, { cause: error });
    });
    const [shown, x, y, isOn] = await found.jsonValue();
    return { text: shown, x, y, isOn };
  }

  /** The value to the right of a name in a table. */
  async read(name) {
    const left = await this.find(name);
    const widgets = await this.page.evaluate(() => window.lab.widgets());
    return widgets.filter(([, x, y]) => Math.abs(y - left.y) < 4 && x > left.x + 30).sort((a, b) => a[1] - b[1])[0][0];
  }

  async click(text) {
    const { x, y } = await this.find(text);
    await this.page.mouse.move(x, y);
    await this.settle();
    // Both within one task: egui takes a press that lasts over several slow frames for a drag.
    await Promise.all([this.page.mouse.down(), this.page.mouse.up()]);
    await this.settle();
  }

  async drag(text, right, down) {
    const { x, y } = await this.find(text);
    const mouse = this.page.mouse;
    for (const act of [
      () => mouse.move(x, y),
      () => mouse.down(),
      () => mouse.move(x + right / 2, y + down / 2),
      () => mouse.move(x + right, y + down),
      () => mouse.up(),
    ]) {
      await act();
      await this.settle();
    }
  }

  /** `files` maps names to texts. */
  async drop(files) {
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of Object.entries(files)) dataTransfer.items.add(new File([text], name));
      document.querySelector("canvas").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
    }, files);
  }

  /** Drags a folder from the disk onto the page, as only the browser itself can. */
  async dropFolder(path) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [path], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) await session.send("Input.dispatchDragEvent", { type, x: 600, y: 400, data });
  }

  /** How many pixels of the window are near this colour. */
  async countPixels(colour) {
    const png = (await this.page.screenshot()).toString("base64");
    const count = async ([png, colour]) => {
      const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context.drawImage(image, 0, 0);
      const { data } = context.getImageData(0, 0, image.width, image.height);
      let near = 0;
      for (let at = 0; at < data.length; at += 4) near += colour.every((value, k) => Math.abs(data[at + k] - value) < 12);
      return near;
    };
    return this.page.evaluate(count, [png, colour]);
  }
}
