// The page's dialogs. Every text goes in as a text node, never as markup.

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** The dialog closes with its `value`. */
export function button(text: string, value: string = text): HTMLButtonElement {
  return element("button", { value, formNoValidate: text === "Cancel" }, text);
}

/** The value of the button that was pressed, or nothing for Escape. The first of `choices` is the usual one. */
export function ask(title: string, text: string, choices: string[], ...body: Node[]): Promise<string> {
  const footer = element("footer", {}, ...choices.map((choice) => button(choice)));
  const form = element("form", { method: "dialog" }, element("h2", {}, title), element("p", {}, text), ...body, footer);
  const dialog = document.body.appendChild(element("dialog", { ariaLabel: title }, form));
  dialog.showModal();
  return new Promise((answer) => {
    dialog.onclose = () => {
      dialog.remove();
      document.querySelector("canvas")?.focus();
      answer(dialog.returnValue);
    };
  });
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function apologise(cause: unknown): void {
  void ask("That did not work", messageOf(cause), ["Close"]);
}

/** Nothing if the person closes the browser's dialog. */
export function pickFiles(): Promise<File[]> {
  const input = element("input", { type: "file", multiple: true });
  input.click();
  return new Promise((answer) => (input.onchange = input.oncancel = () => answer([...(input.files ?? [])])));
}
