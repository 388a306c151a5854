import { byId } from './dom.js';
import { makeTabStop, moveByArrows } from './keys.js';

/** Shows the panel that the address names. Each starts, and fetches its data, when it is first shown. */
export function startTabs(panels: Record<string, () => void>): void {
  const names = Object.keys(panels);
  const started = new Set<string>();

  function show(shown: string): void {
    for (const name of names) {
      byId(name).hidden = name !== shown;
      byId(`${name}-tab`).ariaSelected = String(name === shown);
    }
    makeTabStop(byId(`${shown}-tab`));
    if (started.has(shown)) return;
    started.add(shown);
    panels[shown]();
  }

  // The slash keeps the address from naming an element, to which the browser would scroll.
  const showAddressed = (): void => show(names.find((name) => location.hash === `#/${name}`) ?? names[0]);

  for (const name of names) {
    byId(`${name}-tab`).addEventListener('click', () => {
      history.replaceState(null, '', `#/${name}`);
      show(name);
    });
  }
  moveByArrows(byId(`${names[0]}-tab`).parentElement as HTMLElement);
  addEventListener('hashchange', showAddressed);
  showAddressed();
}
