// Usage: node undisposed.mjs LOOP. Runs one synchronous loop that disposes nothing, and prints what came of it.
import { arange, tensor } from 'ndsift';

const LOOPS = {
  /** 1,250 results of 16 MB: 20 GB. */
  temporaries() {
    const x = arange(4e6);
    let total = 0;
    for (let i = 0; i < 1250; i++) total += x.add(i).get(-1) - (4e6 - 1);
    return total;
  },

  /** 10M in all: 5M tensors, and a view of each. */
  tiny() {
    const data = new Float32Array(4);
    let total = 0;
    for (let i = 0; i < 5e6; i++) {
      data[1] = i % 10;
      const view = tensor(data).view(1);
      if (i % 101 === 0) total += view.item();
    }
    return total;
  },
};

const earlier = arange(1e6);
const earlierView = earlier.view('::-1000');
const total = LOOPS[process.argv[2]]();
const intact = earlier.toTypedArray().every((value, i) => value === i) && earlierView.get(1) === 1e6 - 1001;
console.log(JSON.stringify({ total, intact, peakBytes: 1024 * process.resourceUsage().maxRSS }));
