// One tab of a headless Chromium, driven through the DevTools protocol on a pair of pipes.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const FLAGS = [
  "--headless",
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
  "--remote-debugging-pipe",
  "--hide-scrollbars",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
];

export const CTRL = 2;

/** The browser's own handling of a key goes by its code. */
const KEY_CODES = { Tab: 9, Enter: 13 };

export class Chromium {
  /** What the page's scripts have thrown. */
  errors = [];
  #profile = mkdtempSync(join(tmpdir(), "trace-tool-chromium-"));
  #pending = new Map();
  #lastId = 0;
  #onLoad;
  #child;
  #session;

  async start() {
    const flags = [...FLAGS, `--user-data-dir=${this.#profile}`];
    this.#child = spawn(process.env.CHROMIUM ?? "chromium", flags, {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    await once(this.#child, "spawn");
    this.#child.on("close", () => {
      for (const { reject } of this.#pending.values()) reject(new Error("Chromium has ended"));
    });
    let unread = "";
    this.#child.stdio[4].setEncoding("utf8").on("data", (text) => {
      const messages = (unread + text).split("\0");
      unread = messages.pop();
      for (const message of messages) this.#receive(JSON.parse(message));
    });
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const target = await this.send("Target.attachToTarget", { targetId, flatten: true });
    this.#session = target.sessionId;
    await this.send("Page.enable");
    await this.send("Runtime.enable");
    await this.resize(1024, 800);
  }

  resize(width, height) {
    const metrics = { width, height, deviceScaleFactor: 1, mobile: false };
    return this.send("Emulation.setDeviceMetricsOverride", metrics);
  }

  async stop() {
    if (this.#child.pid && this.#child.exitCode === null) {
      this.#child.kill();
      await once(this.#child, "close");
    }
    // Its helper processes may still write there, and only this form looks again when it retries.
    await rm(this.#profile, { recursive: true, force: true, maxRetries: 10 });
  }

  #receive({ id, method, params, result, error }) {
    if (method === "Page.loadEventFired") this.#onLoad?.();
    if (method === "Runtime.exceptionThrown") this.errors.push(params.exceptionDetails);
    if (error) this.#pending.get(id)?.reject(new Error(error.message));
    else this.#pending.get(id)?.resolve(result);
    this.#pending.delete(id);
  }

  send(method, params = {}) {
    const id = ++this.#lastId;
    const message = { id, method, params, sessionId: this.#session };
    this.#child.stdio[3].write(`${JSON.stringify(message)}\0`);
    return new Promise((resolve, reject) => this.#pending.set(id, { resolve, reject }));
  }

  /** By way of a blank page, so that a URL that differs only after its # is loaded afresh. */
  async open(url) {
    for (const step of ["about:blank", url]) {
      const loaded = new Promise((resolve) => (this.#onLoad = resolve));
      await this.send("Page.navigate", { url: step });
      await loaded;
    }
  }

  /** Calls `action` in the page. */
  async run(action, ...args) {
    const expression = `(${action})(...${JSON.stringify(args)})`;
    const options = { expression, returnByValue: true, awaitPromise: true };
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", options);
    if (exceptionDetails) throw new Error(result.description);
    return result.value;
  }

  mouse(type, { x, y }, more = {}) {
    return this.send("Input.dispatchMouseEvent", { type, x, y, ...more });
  }

  async drag(from, to) {
    const left = { button: "left", buttons: 1, clickCount: 1 };
    await this.mouse("mousePressed", from, left);
    await this.mouse("mouseMoved", to, left);
    await this.mouse("mouseReleased", to, { ...left, buttons: 0 });
  }

  click(point) {
    return this.drag(point, point);
  }

  async press(key, modifiers = 0, more = {}) {
    const text = key.length === 1 && !modifiers ? key : undefined;
    const event = { key, modifiers, windowsVirtualKeyCode: KEY_CODES[key], ...more };
    await this.send("Input.dispatchKeyEvent", { ...event, type: "keyDown", text });
    await this.send("Input.dispatchKeyEvent", { ...event, type: "keyUp" });
  }

  /** Moves through the page's own history: Back is -1. */
  go(steps) {
    return this.run(
      (delta) =>
        new Promise((resolve) => {
          addEventListener("popstate", () => resolve(), { once: true });
          history.go(delta);
        }),
      steps,
    );
  }

  setTheme(value) {
    const features = [{ name: "prefers-color-scheme", value }];
    return this.send("Emulation.setEmulatedMedia", { features });
  }

  async type(text) {
    for (const key of text) await this.press(key);
  }
}
