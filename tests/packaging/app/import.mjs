import { coo, NdsiftError, tensor } from 'ndsift';
import { job } from './job.mjs';

job({ tensor, coo, NdsiftError }).then((answer) => console.log(JSON.stringify(answer)));
