// The dtype is inferred through every dense call, down to the typed array.
import { arange, choose, concat, full, type Mask, nms, scope, stack, type Tensor, tensor, where, zeros } from 'ndsift';
import { typeOf } from './type-of.js';

type F32 = Tensor<'float32'>;
type F64 = Tensor<'float64'>;
type Indices = Tensor<'int32'>;

const f32 = tensor(new Float32Array(6), { shape: [2, 3] });
const u8 = tensor(new Uint8Array(6));
const i8 = tensor(new Int8Array(6));
const i32 = arange(6);
const i64 = tensor(new BigInt64Array(6));
const mask = f32.gt(0.5);

// Making
typeOf(f32).is<F32>();
typeOf(f32.kind).is<'dense'>();
typeOf(f32.dtype).is<'float32'>();
typeOf(i32).is<Indices>();
typeOf(mask).is<Mask>();
typeOf(tensor(new Uint8ClampedArray(1))).is<Tensor<'uint8'>>();
typeOf(tensor([[1], [2]])).is<F64>();
typeOf(tensor([true])).is<Mask>();
typeOf(tensor([1n])).is<Tensor<'int64'>>();
typeOf(tensor(1)).is<F64>();
typeOf(tensor([1], { dtype: 'uint16' })).is<Tensor<'uint16'>>();
typeOf(tensor(f32.toObject())).is<F32>();
typeOf(tensor(mask.toObject())).is<Mask>();
typeOf(tensor({ data: new Int16Array(2), dims: [2] })).is<Tensor<'int16'>>();
typeOf(zeros([2])).is<F64>();
typeOf(zeros([2], { dtype: 'int8' })).is<Tensor<'int8'>>();
typeOf(full([2], 1, { dtype: 'float32' })).is<F32>();

// Reading
typeOf(f32.get(0, 0)).is<number>();
typeOf(i64.item()).is<bigint>();
typeOf(mask.get(0, 0)).is<boolean>();
typeOf(f32.toTypedArray()).is<Float32Array<ArrayBuffer>>();
typeOf(i64.toTypedArray()).is<BigInt64Array<ArrayBuffer>>();
typeOf(mask.toTypedArray()).is<Uint8Array<ArrayBuffer>>();
typeOf([...f32]).is<F32[]>();

// Views, copies and writes
typeOf(f32.view(0, '::2', null, '...', { step: -1 }).transpose().reshape([-1]).clone()).is<F32>();
typeOf(f32.astype('uint64')).is<Tensor<'uint64'>>();
typeOf(f32.set([0, 0], 1).assign(0, { where: mask })).is<F32>();

// A reduction is a JS value with no axis, and a tensor with one.
typeOf(mask.any()).is<boolean>();
typeOf(mask.any({ axis: 0 })).is<Mask>();
typeOf(mask.count()).is<number>();
typeOf(mask.count({ axis: [0, 1] })).is<Indices>();
typeOf(i64.max()).is<bigint>();
typeOf(f32.max({ skipNaN: true })).is<number>();
typeOf(f32.max({ axis: undefined })).is<number>();
typeOf(f32.max({ keepdims: true })).is<F32>();
typeOf(i64.argmax()).is<number>();
typeOf(i64.argmax({ axis: 0 })).is<Indices>();
typeOf(f32.firstIndex('gt', 0)).is<number>();
typeOf(f32.countWhere('isNaN', { axis: 1 })).is<Indices>();
declare const maybeAxis: number | undefined;
typeOf(f32.max({ axis: maybeAxis })).is<number | F32>();

// Choosing, selecting and ranking
typeOf(f32.choose('gt', 0)).is<F32>();
typeOf(f32.choose(3, 0)).is<F32>();
typeOf(f32.replaceWhere('isNaN', 0)).is<F32>();
typeOf(u8.chooseIndexed('ne', 0).values).is<Tensor<'uint8'>>();
typeOf(u8.chooseIndexed('ne', 0).indices).is<Indices>();
typeOf(choose(f32, 0, 'gt').values).is<F32>();
typeOf(choose(0, f32, 'gt').values).is<F32>();
typeOf(f32.argmax({ axis: 1 }).filter(mask).toTypedArray()).is<Int32Array<ArrayBuffer>>();
typeOf(where(mask, f32, 0)).is<F32>();
typeOf(where(mask, 1, 0)).is<F64>();
typeOf(where(mask, 1, 0, { dtype: 'uint8' })).is<Tensor<'uint8'>>();
typeOf(i64.take([0])).is<Tensor<'int64'>>();
typeOf(f32.topk(2).values).is<F32>();
typeOf(f32.argsort()).is<Indices>();
typeOf(f32.searchsorted(1)).is<number>();
typeOf(f32.searchsorted([1])).is<Indices>();
typeOf(nms(f32, f32)).is<Indices>();

// Promotion
typeOf(u8.add(1)).is<Tensor<'uint8'>>();
typeOf(u8.add(i8)).is<Tensor<'int16'>>();
typeOf(u8.mul(f32)).is<F32>();
typeOf(i32.mul(f32)).is<F64>();
typeOf(f32.add(new Float32Array(3))).is<F32>();
typeOf(f32.add([1, 2, 3])).is<F64>();
typeOf(i32.div(2)).is<F64>();
typeOf(u8.sqrt()).is<F32>();
typeOf(mask.sum({ axis: 0 })).is<Indices>();
typeOf(u8.cumsum()).is<F64>();
typeOf(i64.sum()).is<bigint>();
typeOf(i64.mean()).is<number>();
typeOf(concat([f32, f32])).is<F32>();
typeOf(stack([u8, u8])).is<Tensor<'uint8'>>();

typeOf(scope(() => ({ best: f32.max({ axis: 0 }) }))).is<{ best: F32 }>();

// Any tensor is a `Tensor`, and code can be generic in the dtype.
export const mixed: Tensor[] = [f32, i64, mask];
export const positives = <D extends Tensor['dtype']>(x: Tensor<D>): Tensor<D> => x.filter(x.gt(0));
