// Hands a file to the browser, to be saved.

/** A browser does not say when it has finished reading a download, so it gets ample time. */
const RELEASE_AFTER_MS = 60_000;

export function downloadBlob(name: string, blob: Blob): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), RELEASE_AFTER_MS);
}

export function downloadText(name: string, text: string): void {
  // With a text type, some browsers would add `.txt` to the name.
  downloadBlob(name, new Blob([text], { type: "application/octet-stream" }));
}
