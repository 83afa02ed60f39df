// Starts the editor, and joins it to the browser.

import initialise, { WebEditor } from "editor-bindings";

import { onDrop } from "./bringing";
import { Database } from "./database";
import { apologise, ask, messageOf } from "./dialogs";
import { Errands } from "./errands";
import { nameOf } from "./files";
import { setHost } from "./host";
import { Jobs } from "./jobs";
import { LINK } from "./links";
import { loadProgram, showStatus } from "./loading";
import { Projects, lastPlace, rememberPlace } from "./projects";
import { FOLDERS, HOME, Storage, rootOf } from "./storage";

/** The way out, should a project stop the editor each time that it opens. */
const SAMPLES = "#samples";
/** With Ctrl or Cmd, these are the editor's shortcuts, and a browser's too. */
const OWN_KEYS = ["e", "f", "k", "o", "s", "u", "y"];

/** It is taken off the address, so that a refresh keeps what was done since. */
function takeHash(): string {
  const { hash } = location;
  if (hash) history.replaceState(null, "", location.pathname + location.search);
  return hash;
}

async function chooseOpening(projects: Projects): Promise<{ path?: string; moment?: string; locked?: string }> {
  const [hash, root] = [takeHash(), rootOf(lastPlace())];
  try {
    const linked = hash.startsWith(LINK) && (await projects.createFromLink(hash).catch(apologise));
    if (linked) return linked;
    if (hash === SAMPLES || !(await projects.roots()).includes(root)) return {};
    const path = await projects.reopen(root, false);
    return path || !root.startsWith(FOLDERS) ? { path } : { locked: root };
  } catch (error) {
    apologise(error);
    return {};
  }
}

function watchForFailure(editor: WebEditor): void {
  const timer = setInterval(async () => {
    const failure = editor.failure();
    if (failure === undefined) return;
    clearInterval(timer);
    const text = `Your files and your unsaved text are kept.\n\n${failure}`;
    if ((await ask("The editor has stopped", text, ["Start again", "Open the samples"])) === "Open the samples") {
      rememberPlace("");
    }
    location.reload();
  }, 1000);
}

function listen(errands: Errands, storage: Storage): void {
  onDrop((things) => errands.take(things).catch(apologise));
  addEventListener("hashchange", () => {
    const hash = takeHash();
    if (hash.startsWith(LINK)) errands.followLink(hash).catch(apologise);
  });
  addEventListener("beforeunload", (event) => storage.isAllKept || event.preventDefault());
  const claimShortcut = (event: KeyboardEvent): void => {
    // AltGr comes as Ctrl and Alt together.
    const isOwn = (event.ctrlKey || event.metaKey) && !event.altKey && OWN_KEYS.includes(event.key);
    if (isOwn || event.key === "F1") event.preventDefault();
  };
  addEventListener("keydown", claimShortcut, true);
}

async function start(): Promise<void> {
  const refusal = "This browser does not let the page keep files. Allow it to store data, and load it again.";
  const opening = Database.open().catch((cause: unknown) => Promise.reject(new Error(refusal, { cause })));
  const [program, database] = await Promise.all([loadProgram(), opening]);
  const storage = new Storage(database);
  const [jobs, projects] = [new Jobs(program, storage.files), new Projects(storage)];
  let persisting: Promise<boolean> | undefined;
  let ready: (errands: Errands) => void = () => {};
  // Waiting on this also lets the editor finish its frame.
  const errandsLater = new Promise<Errands>((resolve) => (ready = resolve));
  setHost(storage.files, {
    write: (path, bytes) => storage.write(path, bytes.slice()),
    remove: (path) => void storage.write(path, undefined),
    startJob: (order, paths) => jobs.start(order, paths),
    hearFromJob: (job) => jobs.hear(job),
    stopJob: (job) => jobs.stop(job),
    ask: (errand) => void errandsLater.then((errands) => errands.run(errand)).catch(apologise),
    apologise,
    opened: async (place, title) => {
      const errands = await errandsLater;
      document.title = title;
      // Without this, a browser that is short of room may clear what it keeps. Firefox asks, so it waits for an edit.
      if (title.startsWith("*")) persisting ??= navigator.storage?.persist?.();
      document.getElementById("loading")?.remove();
      if (place !== errands.place) storage.unmountAllBut(rootOf(place));
      rememberPlace((errands.place = place));
    },
  });
  await Promise.all([initialise({ module_or_path: program }), storage.mount(HOME)]);
  const { path, moment, locked } = await chooseOpening(projects);
  const canvas = document.querySelector("canvas") as HTMLCanvasElement;
  const editor = await WebEditor.start(canvas, path);
  if (path && moment) editor.awaitMoment(path, moment);
  const errands = new Errands(editor, storage, projects);
  storage.onChange = () => editor.filesChanged();
  Object.assign(globalThis, { tropism: { controls: (): unknown => JSON.parse(editor.controls()) } });
  listen(errands, storage);
  watchForFailure(editor);
  ready(errands);
  if (!document.querySelector("dialog")) canvas.focus();
  const leave = "Your browser wants your leave to use that folder again.";
  if (locked && (await ask(`Go back to ${nameOf(locked)}?`, leave, ["Open it", "Not now"])) === "Open it") {
    await errands.reopen(locked).catch(apologise);
  }
}

export async function startPage(): Promise<void> {
  try {
    await start();
  } catch (error) {
    document.querySelector("progress")?.remove();
    showStatus(`The editor could not start. ${messageOf(error)}\nIt needs WebAssembly and WebGL.`);
  }
}
