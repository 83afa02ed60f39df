import { spawn } from "node:child_process";
import { dirname } from "node:path";
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { findProgram } from "./program";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("tropism.open", () => withSavedFile(openInTropism)),
    vscode.commands.registerCommand("tropism.test", () => withSavedFile(runChecks)),
    vscode.commands.registerCommand("tropism.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("tropism") && restart()),
    vscode.window.onDidChangeActiveTextEditor(updateMenu),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const old = client;
  client = undefined;
  if (old?.isRunning()) await old.dispose();
}

async function restart(): Promise<void> {
  await deactivate();
  const command = findProgram();
  if (!command) return;
  // By name, since another extension may give RON files a language of its own.
  const documentSelector = [{ scheme: "file", pattern: "**/*.ron" }];
  client = new LanguageClient("tropism", "Tropism", { command, args: ["lsp"] }, { documentSelector });
  await client.start();
  await updateMenu();
}

/** The checks that read a file, or null if it is not one of Tropism's. */
async function checksOf(document: vscode.TextDocument): Promise<string[] | null> {
  if (!client?.isRunning()) return null;
  const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
  return client.sendRequest("textDocument/tropism.checks", { textDocument });
}

async function updateMenu(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  await vscode.commands.executeCommand("setContext", "tropism.isOurs", document && (await checksOf(document)) !== null);
}

type Action = (program: string, file: vscode.Uri, checks: string[]) => Promise<void> | void;

async function withSavedFile(act: Action): Promise<void> {
  const [program, document] = [findProgram(), vscode.window.activeTextEditor?.document];
  if (!program) return;
  const unsaved = vscode.workspace.textDocuments.filter((other) => other.isDirty && other.fileName.endsWith(".ron"));
  const checks = document && (await checksOf(document));
  if (!checks) void vscode.window.showWarningMessage("Open a behaviour, an arena or a check first.");
  else if ((await Promise.all(unsaved.map((other) => other.save()))).every(Boolean))
    await act(program, document.uri, checks);
}

function openInTropism(program: string, file: vscode.Uri): void {
  const editor = spawn(program, [file.fsPath], { detached: true, stdio: ["ignore", "ignore", "pipe"] });
  let said = "";
  editor.stderr.on("data", (text: Buffer) => (said = (said + text.toString()).slice(-500)));
  // A notice takes `[text](address)` for a link, and this one may hold a file's name.
  const complain = (message: string) =>
    void vscode.window.showErrorMessage(`Tropism: ${message.replaceAll("](", "] (")}`);
  editor.on("error", (error) => complain(error.message));
  editor.on("close", (code) => code && complain(said.trim()));
  editor.unref();
}

async function runChecks(program: string, file: vscode.Uri, checks: string[]): Promise<void> {
  if (checks.length === 0) return void vscode.window.showInformationMessage("No check plays this file.");
  const folder = vscode.workspace.getWorkspaceFolder(file);
  const run = new vscode.ProcessExecution(program, ["test", ...checks], {
    cwd: folder?.uri.fsPath ?? dirname(file.fsPath),
  });
  const task = new vscode.Task({ type: "process" }, folder ?? vscode.TaskScope.Workspace, "Checks", "Tropism", run, []);
  task.presentationOptions = { clear: true };
  await vscode.tasks.executeTask(task);
}
