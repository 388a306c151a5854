// Each of these mistakes fails to compile.
import { batches, coo, type Mask, type Tensor, tensor } from 'ndsift';
import { init } from 'ndsift/slim';

const x = tensor(new Float32Array(4), { shape: [2, 2] });
const onDevice = await x.to('auto');

// @ts-expect-error there is no such dtype
x.astype('float16');
// @ts-expect-error strings are not data
tensor(['a']);
// @ts-expect-error there is no such condition
x.choose('greater', 0);
// @ts-expect-error there is no such mode number
x.choose(16, 0);
// @ts-expect-error this condition needs an operand
x.choose('gt');
// @ts-expect-error this condition takes no operand
x.choose('isNaN', 0);
// @ts-expect-error the option is `keepdims`
x.max({ keepDims: true });
// @ts-expect-error the axis goes in the options
x.max(0);
// @ts-expect-error an index has one axis
x.argmax({ axis: [0, 1] });
// @ts-expect-error a reduction with no axis is a number
x.max().toTypedArray();
// @ts-expect-error a tensor is not a number
export const positive = x > 0;
// @ts-expect-error a float tensor is not a mask
export const mask: Mask = x;
// @ts-expect-error dtypes differ
export const doubles: Tensor<'float64'> = x;
// @ts-expect-error float tensors are not indices
x.take(x);
// @ts-expect-error the shape is read-only
x.shape[0] = 1;
// @ts-expect-error there is no such device
x.to('cuda');
// @ts-expect-error a value from a device has to be awaited
export const best: number = onDevice.argmax();
// @ts-expect-error device tensors are immutable
onDevice.set([0, 0], 1);
// @ts-expect-error a device tensor is no operand of a host one
x.add(onDevice);
// @ts-expect-error a sparse tensor needs a shape
coo({ coords: [[0]], values: [1] });
// @ts-expect-error there is no such way to end an epoch
batches({ data: x }, { batchSize: 1, lastBatch: 'drop' });
// @ts-expect-error init needs a source
init();
