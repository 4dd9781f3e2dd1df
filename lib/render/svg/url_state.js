// Keeps the state of the picture after the # of its URL, and each step in the browser's history.
/* exported UrlState */

// Browsers limit how often the URL may change, and a drag would pass that.
const URL_DELAY_MS = 100;

class UrlState {
  /** @param {(scrollY?: number) => void} onLoad After Back or Forward, gets where the page was. */
  constructor(onLoad) {
    this.values = new URLSearchParams();
    /** The gesture that made the last step. */
    this.gesture = "";
    this.isStepQueued = false;
    this.isLoading = false;
    this.timer = 0;
    // The browser would restore where the step had scrolled to, and not where it came from.
    history.scrollRestoration = "manual";
    /** @param {number} [scrollY] */
    const load = (scrollY) => {
      this.cancelReplace();
      this.gesture = "";
      this.values = new URLSearchParams(location.hash.slice(1));
      this.isLoading = true;
      onLoad(scrollY);
      this.isLoading = false;
      this.write("replaceState");
    };
    document.addEventListener("DOMContentLoaded", () => load());
    window.addEventListener("popstate", (event) => load(event.state?.scrollY));
  }

  /** @param {string} name */
  get(name) {
    return this.values.get(name) ?? "";
  }

  /**
   * All the changes that one event makes are one step for Back, and so are those of one gesture.
   * @param {Record<string, string>} changes An empty value is left out of the URL.
   * @param {string} [gesture] Names what the user is in the middle of, such as a drag.
   */
  change(changes, gesture = "") {
    const entries = Object.entries(changes).filter(([name, value]) => value !== this.get(name));
    if (!entries.length) return;
    if (this.isLoading || (gesture && gesture === this.gesture)) this.replaceSoon();
    else this.queueStep();
    this.gesture = gesture;
    for (const [name, value] of entries) {
      if (value) this.values.set(name, value);
      else this.values.delete(name);
    }
  }

  endGesture() {
    this.gesture = "";
  }

  queueStep() {
    if (this.isStepQueued) return;
    this.write("replaceState");
    this.isStepQueued = true;
    queueMicrotask(() => {
      this.isStepQueued = false;
      this.write("pushState");
    });
  }

  replaceSoon() {
    this.cancelReplace();
    this.timer = window.setTimeout(() => this.write("replaceState"), URL_DELAY_MS);
  }

  cancelReplace() {
    window.clearTimeout(this.timer);
    this.timer = 0;
  }

  /** @param {"pushState" | "replaceState"} method */
  write(method) {
    this.cancelReplace();
    const url = new URL(location.href);
    url.hash = `${this.values}`;
    try {
      history[method]({ scrollY: window.scrollY }, "", url);
    } catch {
      // A sandboxed frame may refuse, and the picture works without.
    }
  }
}
