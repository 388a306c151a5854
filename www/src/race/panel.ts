import { byId, checkedValue, setText } from '../ui/dom.js';
import { formatValue } from '../ui/format.js';
import { Panel } from '../ui/panel.js';
import { Chart, RUNNER_NAMES } from './chart.js';
import { JOBS } from './jobs.js';
import { type Message, RUNNERS } from './messages.js';

export function startRace(): void {
  const panel = new Panel('race');
  const progress = byId<HTMLProgressElement>('race-progress');
  progress.max = JOBS.length * RUNNERS.length;
  let chart = new Chart();
  let worker: Worker | undefined;

  function end(status: string): void {
    if (worker) worker.onmessage = null;
    worker?.terminate();
    worker = undefined;
    setText({ 'race-status': status, 'race-start': 'Race again' });
  }

  function fail(reason: string): void {
    panel.showError(reason, 'The race failed');
    end('Stopped.');
  }

  function start(): void {
    const size = Number(checkedValue(byId('race-size')));
    let adapterNote = '';
    panel.clearError();
    chart = new Chart();
    progress.value = 0;
    setText({ 'race-status': `Making ${formatValue(size)} values…`, 'race-start': 'Stop' });

    worker = new Worker('race-worker.js', { type: 'module' });
    worker.onerror = (event) => fail(event.message || 'the worker did not load');
    worker.onmessage = ({ data: message }: MessageEvent<Message>) => {
      switch (message.type) {
        case 'adapter':
          chart.isSoftware = message.software;
          adapterNote = ` WebGPU ran on ${message.name}${message.software ? ', a software adapter: those times are not a GPU’s' : ''}.`;
          break;
        case 'running':
          setText({ 'race-status': `${JOBS[message.job].title}: timing ${RUNNER_NAMES[message.runner]}…` });
          break;
        case 'result':
          chart.add(message.job, message.runner, message.outcome);
          progress.value++;
          break;
        case 'failed':
          fail(message.reason);
          break;
        case 'finished':
          end(`Finished, on ${formatValue(size)} values.${adapterNote}`);
      }
    };
    worker.postMessage(size);
  }

  byId('race-start').addEventListener('click', () => (worker ? end('Stopped.') : start()));
}
