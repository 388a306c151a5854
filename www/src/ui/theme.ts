import { byId } from './dom.js';

/** The theme follows the system's until the button says otherwise. */
export function startThemeSwitch(): void {
  const button = byId('theme');
  const system = matchMedia('(prefers-color-scheme: dark)');

  function apply(dark: boolean): void {
    document.documentElement.style.colorScheme = dark ? 'dark' : 'light';
    button.ariaPressed = String(dark);
  }

  apply(system.matches);
  system.addEventListener('change', () => apply(system.matches));
  button.addEventListener('click', () => apply(button.ariaPressed !== 'true'));
}
