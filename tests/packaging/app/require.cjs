const ndsift = require('ndsift');

import('./job.mjs').then(({ job }) => job(ndsift)).then((answer) => console.log(JSON.stringify(answer)));
