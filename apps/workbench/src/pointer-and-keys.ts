// Two things that hold for every button on the page.

/** A double-click is one press. Otherwise its second half would fall on the same button, or whichever took its place. */
export function ignoreSecondClicks(): void {
  addEventListener(
    "click",
    (event) => {
      if (event.detail > 1 && (event.target as Element).closest("button")) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    { capture: true },
  );
}

/**
 * When what has the keyboard is taken off the page, the browser drops the keyboard at the page's top. This
 * gives it to the main control of the nearest part that is still there.
 */
export function catchDroppedFocus(): void {
  let ancestors: Element[] = [];
  addEventListener("focusin", (event) => {
    ancestors = event.composedPath().filter((each) => each instanceof Element);
  });

  new MutationObserver(() => {
    const [focused] = ancestors;
    if (
      !focused ||
      focused.isConnected ||
      document.activeElement !== document.body
    ) {
      return;
    }
    for (const ancestor of ancestors.filter((each) => each.isConnected)) {
      const control =
        firstControl(ancestor, ".primary") ??
        firstControl(ancestor, "button, select");
      if (control) {
        control.focus({ preventScroll: true });
        return;
      }
    }
  }).observe(document.body, { childList: true, subtree: true });
}

function firstControl(
  parent: Element,
  selector: string,
): HTMLElement | undefined {
  const controls = Array.from(parent.querySelectorAll<HTMLElement>(selector));
  return controls.find(
    (control) => control.offsetParent && !control.matches(":disabled"),
  );
}
