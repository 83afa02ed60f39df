import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";
import * as vscode from "vscode";

const NAME = process.platform === "win32" ? "tropism.exe" : "tropism";

function canRun(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    // A relative path would let a project that is opened supply the program.
    return isAbsolute(path) && statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Tells the person if there is none, and offers to let them choose it. */
export function findProgram(): string | undefined {
  const settings = vscode.workspace.getConfiguration("tropism");
  const chosen = settings.get("path", "").trim().replace(/^~/, homedir);
  const cargo = join(process.env.CARGO_HOME ?? join(homedir(), ".cargo"), "bin");
  const usual = [...(process.env.PATH ?? "").split(delimiter), cargo].map((folder) => join(folder, NAME));
  const found = (chosen ? [chosen, join(chosen, NAME)] : usual).find(canRun);
  if (!found) {
    const message = chosen ? "The setting tropism.path does not lead to a program." : `${NAME} is not on your PATH.`;
    void vscode.window.showWarningMessage(message, "Choose the program").then(async (answer) => {
      const picked = answer && (await vscode.window.showOpenDialog({ title: `Where is ${NAME}?` }));
      if (picked) await settings.update("path", picked[0].fsPath, vscode.ConfigurationTarget.Global);
    });
  }
  return found;
}
