// Moving about by keyboard.

/** The rows and columns by which each arrow key moves. */
export const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** Makes one child the place where the Tab key stops in its parent. */
export function makeTabStop(child: HTMLElement): void {
  for (const each of child.parentElement?.children ?? []) (each as HTMLElement).tabIndex = each === child ? 0 : -1;
}

/** Lets the arrow keys, Home and End move among a container's buttons, pressing each one that they reach. */
export function moveByArrows(container: HTMLElement): void {
  container.addEventListener('keydown', (event) => {
    if (event.altKey || event.metaKey) return;
    const buttons = [...container.querySelectorAll('button')];
    const perRow = buttons.filter((button) => button.offsetTop === buttons[0].offsetTop).length;
    const arrow = ARROWS[event.key];
    const from = buttons.indexOf(event.target as HTMLButtonElement);
    const to = arrow ? from + arrow[0] * perRow + arrow[1] : { Home: 0, End: buttons.length - 1 }[event.key];
    const next = buttons[to ?? -1];
    if (!next) return;
    event.preventDefault();
    makeTabStop(next);
    next.focus();
    next.click();
  });
}
