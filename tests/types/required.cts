// `require` and `import` see the same classes, so a tensor passes between the two kinds of module.
import ndsift = require('ndsift');

export const passed: Promise<ndsift.Tensor<'float64'>> = import('ndsift').then(({ tensor }) => tensor([1]));
