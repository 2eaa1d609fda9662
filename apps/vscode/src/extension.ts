// Starts `harm lsp`, which does all the work.

import { commands, type ExtensionContext, window, workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(context: ExtensionContext): Promise<void> {
  const onSettingChanged = workspace.onDidChangeConfiguration(
    async (change) => {
      if (!change.affectsConfiguration("harm.path")) return;
      await deactivate();
      await start();
    },
  );
  context.subscriptions.push(onSettingChanged);
  await start();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}

async function start(): Promise<void> {
  const command = workspace.getConfiguration("harm").get("path", "harm");
  // Another extension may have claimed `.ron` files. The server passes over those that are not rulesets.
  const languages = ["harm", "harm-ruleset", "ron"];
  const documentSelector = ["file", "untitled"].flatMap((scheme) =>
    languages.map((language) => ({ scheme, language })),
  );
  client = new LanguageClient(
    "harm",
    "harm",
    { command, args: ["lsp"] },
    { documentSelector },
  );
  try {
    await client.start();
  } catch {
    void offerTheSetting(command);
  }
}

async function offerTheSetting(command: string): Promise<void> {
  const message = `"${command}" could not be started. Install harm, or say where it is.`;
  if (await window.showErrorMessage(message, "Say where it is")) {
    await commands.executeCommand("workbench.action.openSettings", "harm.path");
  }
}
