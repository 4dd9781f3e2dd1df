// Every Node process and worker thread of a recorded command loads this through NODE_OPTIONS. It
// profiles the thread through an inspector session of its own, which opens no port, and saves the
// results when the thread ends. The app must behave as it would without it.
"use strict";

const { isMainThread } = require("node:worker_threads");
const { Session } = require("./session.js");
const { saveAtExit, saveAtSignals } = require("./endings.js");
const { recordPauses } = require("./pauses.js");
const { startProfilers, stopProfilers, saveProfiles } = require("./profiles.js");
const { recordRequests } = require("./requests.js");
const { keepCompiledModules, listSources } = require("./sources.js");
const { KEY, Thread, announceServers, attempt, settings } = require("./thread.js");
const { followChildren, followWorkers, saveWorkers } = require("./children.js");

/**
 * @param {Thread} thread
 * @param {Session} session
 */
function record(thread, session) {
  const savePauses = isMainThread && !thread.isLauncher ? recordPauses(session) : undefined;
  const saveRequests = thread.isLauncher ? undefined : recordRequests(thread);

  function saveFiles() {
    const profiles = stopProfilers(session);
    saveWorkers(thread.id);
    const frames = saveProfiles(thread, profiles);
    saveRequests?.(profiles.cpu);
    const sources = thread.isLauncher ? [] : listSources(session, frames);
    return { start: profiles.cpu.startTime, end: profiles.cpu.endTime, sources };
  }

  function save() {
    thread.save(saveFiles);
    if (savePauses) attempt(savePauses);
  }

  saveAtExit(save);
  const stopListening = isMainThread ? saveAtSignals(save) : undefined;
  followChildren();
  followWorkers(thread);
  if (!thread.isLauncher) announceServers();
  if (!thread.isLauncher) keepCompiledModules();

  // Other threads, and the recorder if this one is stuck, call this through the inspector.
  /** @param {number} ancestor */
  const saveIfUnder = (ancestor) => {
    if (!thread.lineage.includes(ancestor)) return;
    save();
    stopListening?.();
  };
  Object.defineProperty(process, Symbol.for(KEY), { value: saveIfUnder });
  startProfilers(session);
}

/**
 * The recorder takes heap snapshots from outside, and needs only to find the process and end it.
 * @param {Thread} thread
 */
function awaitSnapshots(thread) {
  const save = () => thread.save(() => ({}));
  saveAtExit(save);
  saveAtSignals(save);
  followChildren();
  if (!thread.isLauncher) announceServers();
  Object.defineProperty(process, Symbol.for(KEY), { value: save });
}

// The preload of a recording within a recording comes first, and keeps the outer one out.
if (!(Symbol.for(KEY) in process)) {
  const thread = new Thread();
  if (!settings.snapshots) thread.start(() => record(thread, new Session()));
  else if (isMainThread) thread.start(() => awaitSnapshots(thread));
}
