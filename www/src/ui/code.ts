import { element } from './dom.js';

/** Splitting on this leaves plain text at the even places and tokens at the odd ones. */
const TOKEN = /(\/\/.*|'[^']*'|\b(?:const|using|await|for|of|true|false)\b|\b\d[\d.]*(?:e[+-]?\d+)?n?|\b\w+(?=\())/;

function kindOf(token: string, following: string): string {
  if (token.startsWith('//')) return 'comment';
  if (/^['\d]/.test(token)) return 'literal';
  return following.startsWith('(') ? 'call' : 'keyword';
}

/** Prints JavaScript, highlighted. */
export function showCode(target: HTMLElement, code: string): void {
  const parts = code.split(TOKEN);
  target.replaceChildren(
    ...parts.map((part, at) => (at % 2 ? element('span', { className: kindOf(part, parts[at + 1]) }, part) : part)),
  );
}
