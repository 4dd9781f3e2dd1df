// Works, and then ends in the way that its argument names.
const { makeGarbage, spin } = require("./work.js");

function planted() {
  return spin(40) + makeGarbage();
}

function atExit() {
  return spin(40);
}

function stuck() {
  for (;;) spin(1);
}

function ready() {
  setInterval(() => {}, 1000);
  setTimeout(() => console.log(`ready ${process.pid}`));
}

const ways = {
  normally() {},
  exit: () => process.exit(3),
  throw: () => JSON.parse("{"),
  exitListener() {
    process.removeAllListeners("exit");
    process.on("exit", () => process.exit(atExit() ? 5 : 6));
  },
  killItself: () => process.kill(process.pid, "SIGTERM"),
  wait: ready,
  gracefully() {
    process.once("SIGTERM", () => setTimeout(() => process.exit(7), 50));
    ready();
  },
  raiseAgain() {
    process.on("SIGTERM", function listener() {
      if (process.listenerCount("SIGTERM") > 1) return;
      process.off("SIGTERM", listener);
      process.kill(process.pid, "SIGTERM");
    });
    ready();
  },
  busy() {
    console.log(`ready ${process.pid}`);
    stuck();
  },
  busyAndListening() {
    process.on("SIGTERM", () => {});
    setTimeout(ways.busy);
  },
};

planted();
ways[process.argv[2] ?? "normally"]();
