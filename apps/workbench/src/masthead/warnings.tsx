// What stays on show for as long as the open work is at risk.

import { downloadText } from "../download.ts";
import { bringBack } from "../work/bin.ts";
import { opened } from "../work/open-work.ts";
import { hasUnstored } from "../work/storage.ts";
import { ownFiles } from "../work/work.ts";

export function Warnings() {
  const { id, isInBin } = opened.value;
  return (
    <div class="warnings">
      {hasUnstored.value && (
        <div class="notice error" role="alert">
          <p>
            This browser’s storage is full or switched off, so your latest
            changes and moves will not survive a reload. To make room, delete
            other work and empty the bin.
          </p>
          <button onClick={downloadAll}>Download the files</button>
        </div>
      )}
      {isInBin && (
        <div class="notice" role="alert">
          <p>Another tab has put this work in the bin.</p>
          <button onClick={() => bringBack(id)}>Bring it back</button>
        </div>
      )}
    </div>
  );
}

function downloadAll(): void {
  for (const { name, text } of ownFiles(opened.value.work)) {
    downloadText(name, text);
  }
}
