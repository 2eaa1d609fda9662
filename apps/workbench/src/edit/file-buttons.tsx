// What can be done to a file from its heading: renaming it, downloading it, and taking it out.

import { batch } from "@preact/signals";

import { DialogButton } from "../dialog.tsx";
import { downloadText } from "../download.ts";
import { showNotice } from "../notices.tsx";
import { editWork, openCount, work } from "../work/open-work.ts";
import { withFileRenamed } from "../work/rulesets.ts";
import {
  RULESET_NAME,
  type TextFile,
  ownFiles,
  withRuleset,
} from "../work/work.ts";
import { checked } from "./checking.ts";
import { showRuleset } from "./showing.ts";

/** What Windows allows in a file's name, less what would end a text in quotes. */
const ALLOWED_NAME = /^[^<>:"/\\|?*“”\p{Cc}]{1,100}$/u;

export function DownloadButton({ file }: { file: TextFile }) {
  return (
    <button class="quiet" onClick={() => downloadText(file.name, file.text)}>
      Download {extensionOf(file.name)}
    </button>
  );
}

export function RenameButton({ file }: { file: TextFile }) {
  const extension = extensionOf(file.name);

  function submit(form: FormData): string | undefined {
    const typed = (form.get("file") as string).trim();
    const hasExtension = typed.toLowerCase().endsWith(extension);
    const name = hasExtension ? typed : typed + extension;
    if (!ALLOWED_NAME.test(name)) {
      return 'A name has up to 100 characters, and none of < > : " / \\ | ? *.';
    }
    const isTaken = ownFiles(work.value).some(
      (own) =>
        own.name !== file.name && own.name.toLowerCase() === name.toLowerCase(),
    );
    if (isTaken) return `This work already has a “${name}”.`;
    renameFile(file.name, name);
    return undefined;
  }

  return (
    <DialogButton
      label="Rename"
      fullLabel={`Rename ${file.name}`}
      title="Rename this file"
      onSubmit={submit}
    >
      <label>
        File name <input name="file" required defaultValue={file.name} />
      </label>
    </DialogButton>
  );
}

/** Whatever uses or extends it follows. */
export function renameFile(oldName: string, name: string): void {
  const references = checked.value?.references ?? [];
  batch(() => {
    editWork(withFileRenamed(work.value, oldName, name, references));
    if (RULESET_NAME.test(name)) showRuleset(name);
  });
}

export function removeRuleset(file: TextFile): void {
  const rulesets = work.value.rulesets.filter(({ name }) => name !== file.name);
  editWork({ ...work.value, rulesets });
  const opening = openCount.value;
  showNotice({
    text: `“${file.name}” is no longer in this work.`,
    action: {
      label: "Put it back",
      run: () => editWork(withRuleset(work.value, file)),
    },
    holds: () =>
      openCount.value === opening &&
      !work.value.rulesets.some(({ name }) => name === file.name),
  });
}

function extensionOf(name: string): string {
  return RULESET_NAME.test(name) ? ".ron" : ".harm";
}
