// One browser on the demo, and the ways in which the tests read it.
import { join } from 'node:path';
import { launchChromium } from '../../support/browser.mjs';

/** The first number in a text. */
export function numberIn(text) {
  return Number(
    text
      .replaceAll(',', '')
      .replace('∞', 'Infinity')
      .match(/-?(Infinity|\d+(\.\d+)?(e[+-]\d+)?)|NaN/)[0],
  );
}

export class Visit {
  requests = [];
  errors = [];

  constructor(webgpu, folder) {
    this.webgpu = webgpu;
    this.deviceName = webgpu ? 'WebGPU' : 'SIMD wasm';
    this.folder = folder;
  }

  async start(url, expected) {
    this.url = url;
    this.expected = expected;
    this.browser = await launchChromium({ webgpu: this.webgpu });
    const context = await this.browser.newContext({ viewport: { width: 1280, height: 900 }, reducedMotion: 'reduce' });
    context.on('request', (request) => this.requests.push(request.url()));
    this.page = await context.newPage();
    this.page.on('pageerror', (error) => this.errors.push(error.message));
    // A request that the page's security policy stopped shows only here.
    this.page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()));
    await this.page.goto(url);
    await this.settled();
  }

  end() {
    return this.browser?.close();
  }

  settled() {
    return this.page.waitForFunction(() => !document.querySelector('[aria-busy=true], .waiting'), null, {
      timeout: 90_000,
    });
  }

  async open(panel) {
    await this.page.click(`#${panel}-tab`);
    await this.settled();
  }

  /** Presses a radio button. */
  async choose(group, value) {
    await this.page.locator(`[name=${group}][value="${value}"]`).dispatchEvent('click');
    await this.settled();
  }

  async fill(selector, value) {
    await this.page.fill(selector, String(value));
    await this.settled();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  /** Opens one of the files that expected.py wrote, or `{ name, mimeType, buffer }`. */
  async openFile(panel, file) {
    await this.page.setInputFiles(`#${panel}-file`, typeof file === 'string' ? join(this.folder, file) : file);
    await this.settled();
  }

  text(selector) {
    return this.page.textContent(selector);
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  async number(selector) {
    return numberIn(await this.text(selector));
  }
}
