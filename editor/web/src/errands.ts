// What the editor's File menu leaves to the page, and what a drop or a pasted link does.

import { type WebEditor, makeProjectOf } from "editor-bindings";

import { bring } from "./bringing";
import { ask, button, element, pickFiles } from "./dialogs";
import { download } from "./downloads";
import { type Tree, inFolder, nameOf } from "./files";
import type { Errand } from "./host";
import { type Shared, makeLink } from "./links";
import type { Projects } from "./projects";
import { FOLDERS, type Storage, rootOf } from "./storage";
import { pack } from "./zip";

const HAS_FOLDERS = "showDirectoryPicker" in globalThis;
const [FILES, FOLDER, DELETE] = ["Files or a zip…", "A folder on disk…", "delete "];
/** Where a sweep's sheets lie while they are shown. Nothing keeps them. */
const SHEETS = "/sheets";

export class Errands {
  /** What the editor has open: a project's root, a recording, or nothing for the samples. */
  place = "";

  constructor(
    private readonly editor: WebEditor,
    private readonly storage: Storage,
    private readonly projects: Projects,
  ) {}

  async run(errand: Errand): Promise<void> {
    switch (errand) {
      case "Open":
        return this.#open();
      case "Start":
        return this.#makeProject("New project", "It starts as a small working game.", "startProject");
      case "SaveAs":
        return this.#makeProject("Save as a project", "Copies every arena, behaviour and check.", "saveAs");
      case "Zip":
        return this.#giveZip();
      case "Link":
        return this.#giveLink();
      case "Manual":
        open("manual/index.html", "_blank", "noopener");
    }
  }

  async followLink(hash: string): Promise<void> {
    const { path, moment } = await this.projects.createFromLink(hash);
    this.editor.awaitMoment(path, moment);
    this.editor.open(path);
  }

  async reopen(root: string): Promise<void> {
    const path = await this.projects.reopen(root, true);
    if (path) this.editor.open(path);
  }

  async take(things: (File | FileSystemEntry)[]): Promise<void> {
    if (things.length === 0) return;
    const { name, tree, isLoose } = await bring(things);
    const paths = [...tree.keys()];
    if (isLoose && paths.every((path) => /\.csv$/i.test(path))) {
      this.storage.files.forget(SHEETS);
      this.storage.files.apply(inFolder(SHEETS, tree));
      return this.editor.openSweep(this.storage.files.under(SHEETS));
    }
    const mayJoin = isLoose && this.#hasProject && !paths.some((path) => /\.trec$/i.test(path));
    if (mayJoin && (await this.#offerToAdd(tree))) return;
    this.editor.open(await this.projects.createFrom(name, tree));
  }

  get #hasProject(): boolean {
    return this.place !== "" && this.place === rootOf(this.place);
  }

  /** False if they are to be a project of their own. A file takes the place of the only one that has its name. */
  async #offerToAdd(tree: Tree): Promise<boolean> {
    const [root, add, apart] = [this.place, "Add to this project", "Open as a new project"];
    const present = [...this.storage.files.tree(root).keys()];
    const places = [...tree].map(([name, bytes]) => {
      const namesakes = present.filter((path) => nameOf(path) === name);
      return { path: namesakes.length === 1 ? namesakes[0] : name, bytes };
    });
    const fates = places.map(({ path }) => `${present.includes(path) ? "Replaces" : "Adds"} ${path}`);
    const answer = await ask(`Add to ${nameOf(root)}?`, fates.join("\n"), [add, apart, "Cancel"]);
    if (answer === add) for (const { path, bytes } of places) this.storage.write(`${root}/${path}`, bytes);
    return answer !== apart;
  }

  async #open(): Promise<void> {
    const rows = (await this.projects.roots()).map((root) => {
      const isOnDisk = root.startsWith(FOLDERS);
      const removal = root === rootOf(this.place) ? [] : [button(isOnDisk ? "Forget" : "Delete", DELETE + root)];
      return element("li", {}, button(`${nameOf(root)}${isOnDisk ? " (on disk)" : ""}`, root), ...removal);
    });
    const known = rows.length > 0 ? [element("p", {}, "Your projects:"), element("ul", {}, ...rows)] : [];
    const advice = "A project, a map with its tilesets, a behaviour or a recording. You can also drop one on the page.";
    const answer = await ask("Open", advice, [...(HAS_FOLDERS ? [FOLDER] : []), FILES, "Cancel"], ...known);
    if (answer === FILES) {
      await this.take(await pickFiles());
    } else if (answer === FOLDER) {
      const root = await this.projects.pickFolder();
      if (root) this.editor.open(await this.#offerBots(root));
    } else if (answer.startsWith(DELETE)) {
      const root = answer.slice(DELETE.length);
      const warning = "This browser has the only copy, unless you have downloaded one.";
      const isSure =
        root.startsWith(FOLDERS) || (await ask(`Delete ${nameOf(root)}?`, warning, ["Keep", "Delete"])) === "Delete";
      if (isSure) await this.projects.delete(root);
      await this.#open();
    } else if (answer.startsWith("/")) {
      await this.reopen(answer);
    }
  }

  /** Nothing is written to a person's folder unasked. */
  async #offerBots(root: string): Promise<string> {
    const paths = this.storage.files.under(root);
    if (paths.some((it) => /\.ron$/i.test(it)) || !paths.some((it) => /\.(tmx|tmj|ldtk|map)$/i.test(it))) return root;
    const text = "This folder has a map and no bots. An arena and a behaviour can be written into it.";
    return (await ask("Put bots on the map?", text, ["Write them", "No"])) === "Write them"
      ? makeProjectOf(root)
      : root;
  }

  async #makeProject(title: string, advice: string, deed: "startProject" | "saveAs"): Promise<void> {
    const name = element("input", { value: "My bots", required: true, ariaLabel: "Name" });
    const [keep, onDisk] = ["Keep in this browser", "In a folder on disk…"];
    const answering = ask(
      title,
      `${advice} Nothing is overwritten.`,
      [keep, ...(HAS_FOLDERS ? [onDisk] : []), "Cancel"],
      name,
    );
    name.select();
    const answer = await answering;
    const root =
      answer === keep
        ? await this.projects.create(name.value)
        : answer === onDisk && (await this.projects.pickFolder());
    if (root) this.editor[deed](root);
  }

  async #giveZip(): Promise<void> {
    if (!this.#hasProject) {
      return this.#makeProject("Save as a project", "These files need a project before they can be a zip.", "saveAs");
    }
    const [name, tree] = [nameOf(this.place), this.storage.files.tree(this.place)];
    const drafts = JSON.parse(this.editor.drafts()) as Record<string, string>;
    for (const [path, text] of Object.entries(drafts)) tree.set(path, new TextEncoder().encode(text));
    download(`${name}.zip`, await pack(inFolder(name, tree)));
  }

  async #giveLink(): Promise<void> {
    const shared = JSON.parse(this.editor.share()) as Shared & { isWhole: boolean };
    const link = await makeLink(shared);
    const text = [
      `It holds this arena's files, the seed, the tick and the selected bot, in ${link.length.toLocaleString("en")} characters.`,
      shared.isWhole
        ? ""
        : "This run was edited or poked on the way, which a link leaves out. Restart first, or save a recording.",
    ];
    const field = element("input", { value: link, readOnly: true, ariaLabel: "Link" });
    const answering = ask(
      "Share this moment",
      text.join("\n").trim(),
      [...(navigator.clipboard ? ["Copy"] : []), "Close"],
      field,
    );
    field.select();
    if ((await answering) === "Copy") await navigator.clipboard.writeText(link);
  }
}
