// Which frames a search matches, and how to say so.
/* exported Search */

/** How much of `within` lies under any of `ranges`. @param {Span[]} ranges @param {Span} within */
function covered(ranges, within) {
  let sum = 0;
  let reached = within.from;
  for (const range of [...ranges].sort((a, b) => a.from - b.from)) {
    const to = Math.min(range.to, within.to);
    sum += Math.max(to - Math.max(range.from, reached), 0);
    reached = Math.max(reached, to);
  }
  return sum;
}

/**
 * What is no pattern, such as half of one, is plain text.
 * @param {string} text @param {string} flags
 */
function patternOf(text, flags) {
  try {
    return new RegExp(text, flags);
  } catch {
    return new RegExp(text.replace(/[^\w\s]/g, "\\$&"), flags);
  }
}

class Search {
  /** @param {Frame[]} frames @param {string} text @param {boolean} matchCase */
  constructor(frames, text, matchCase) {
    this.text = text;
    this.matchCase = matchCase;
    // As on the command line, a whole name means just that name.
    const named = text ? frames.filter(({ name }) => name === text) : [];
    const pattern = patternOf(text, matchCase ? "" : "i");
    const found = text ? frames.filter(({ name }) => pattern.test(name)) : [];
    this.isWholeName = named.length > 0;
    /** How many more it would match as a pattern. */
    this.passedOver = this.isWholeName ? found.filter(({ name }) => name !== text).length : 0;
    /** From the widest down. */
    this.matches = (this.isWholeName ? named : found).sort(
      (a, b) => b.to - b.from - (a.to - a.from) || a.from - b.from,
    );
    /** The index of the match that was last gone to. */
    this.position = -1;
  }

  /** @returns {Frame | undefined} */
  get current() {
    return this.matches[this.position];
  }

  /** Goes to the next match or the one before, and wraps around. @param {1 | -1} direction */
  step(direction) {
    const count = this.matches.length;
    const start = this.current || direction > 0 ? this.position : 0;
    if (count) this.position = (start + direction + count) % count;
    return this.current;
  }

  /** The phrases of the status line. @param {number} whole @param {Span | null} zoomedView */
  describe(whole, zoomedView) {
    if (!this.text) return this.matchCase ? ["matching case"] : [];
    const count = this.matches.length;
    /** @param {Span} range */
    const share = (range) =>
      `${((100 * covered(this.matches, range)) / (range.to - range.from)).toFixed(1)}%`;
    const total = `${count} ${count === 1 ? "match" : "matches"}`;
    const others = this.passedOver ? ` (${this.passedOver} more as a pattern)` : "";
    return [
      this.current ? `match ${this.position + 1} of ${count}` : total,
      `${share({ from: 0, to: whole })} of all`,
      ...(zoomedView ? [`${share(zoomedView)} of this view`] : []),
      ...(this.isWholeName ? [`whole name only${others}`] : []),
      ...(this.matchCase ? ["matching case"] : []),
    ];
  }
}
