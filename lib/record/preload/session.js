// An inspector session within the process, whose calls return their result.
"use strict";

/** Lets the inspector deliver what other threads have sent, which it does by interrupting. */
function pause() {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
}

class Session {
  /** Throws if the process has no inspector, as the parent of `node --test` may not. */
  constructor(toMainThread = false) {
    this.inspector = new (require("node:inspector").Session)();
    if (toMainThread) this.inspector.connectToMainThread();
    else this.inspector.connect();
  }

  /**
   * A thread's own inspector answers at once.
   * @param {string} method
   * @param {object} [params]
   * @returns {any}
   */
  call(method, params) {
    let failure, answer;
    this.inspector.post(method, params, (error, result) => ([failure, answer] = [error, result]));
    if (failure) throw failure;
    return answer;
  }

  /**
   * @param {string} event
   * @param {(params: any) => void} listener
   */
  on(event, listener) {
    this.inspector.on(event, ({ params }) => listener(params));
  }
}

module.exports = { Session, pause };
