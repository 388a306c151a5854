import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { arange, configure, keep, memory, scope, tensor, zeros } from 'ndsift';

test('a view keeps the data of a disposed base, and the last one frees it', () => {
  const before = memory();
  const base = arange(1000);
  const view = base.view('-2:');
  base.dispose();
  base.dispose();
  assert.deepEqual(view.toArray(), [998, 999]);
  assert.deepEqual([memory().tensors, memory().bytes], [before.tensors + 1, before.bytes + 4000]);
  view[Symbol.dispose]();
  assert.deepEqual(memory(), before);
});

test('arrays given as operands leave nothing behind, even when the call fails', () => {
  const x = tensor([1, 2, 3]);
  const before = memory();
  assert.equal(x.equals([1, 2, 3]), true);
  assert.throws(() => x.gt([1, 2]), { code: 'SHAPE' });
  assert.deepEqual(memory(), before);
});

test('a scope disposes all but what is returned or kept', () => {
  let temporary;
  let kept;
  const result = scope(() => {
    temporary = zeros([2]);
    kept = scope(() => keep(zeros([2])));
    const cycle = { list: [zeros([1])], map: new Map([[zeros([1]), new Set([temporary.view(0)])]]) };
    return Object.assign(cycle, { cycle });
  });
  const [[key, set]] = result.map;
  assert.equal(temporary.isDisposed, true);
  assert.deepEqual(
    [kept, result.list[0], key, ...set].map((each) => each.isDisposed),
    [false, false, false, false],
  );
});

test('what an inner scope returns belongs to the outer one, and a throw disposes too', () => {
  const before = memory();
  const failing = () => {
    assert.equal(scope(() => zeros([3])).any(), false);
    for (let turn = 0; turn < 5000; turn++) if (zeros([1]).size === 1) zeros([1]).dispose();
    throw new RangeError('ours');
  };
  assert.throws(() => scope(failing), RangeError);
  assert.deepEqual(memory(), before);
});

test('a scope refuses an async function before it runs, and a returned promise after', () => {
  let ran = false;
  const asynchronous = async () => {
    ran = true;
  };
  assert.throws(() => scope(asynchronous), { code: 'ARGUMENT', message: /async/ });
  assert.equal(ran, false);
  assert.throws(() => scope(() => Promise.resolve(1)), { code: 'ARGUMENT' });
});

test('data moves out past the budget, and writes still reach every view', (context) => {
  context.after(() => configure({ memoryBudget: 512 * 2 ** 20 }));
  const base = arange(10_000);
  const view = base.view('::-1');
  configure({ memoryBudget: 0 });
  assert.equal(memory().wasmBytes, 0);
  view.set([0], -5);
  zeros([10]);
  assert.ok(memory().wasmBytes < 40_000);
  assert.equal(base.argmin(), 9999);
  assert.throws(() => configure({ memoryBudget: -1 }), { code: 'ARGUMENT' });
});

test('a large tensor that is collected is freed without moving out', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const before = memory().wasmBytes;
  (() => zeros([2 ** 20]).view(0).size)();
  assert.equal(memory().wasmBytes, before + 2 ** 23);
  for (let turn = 0; turn < 100 && memory().wasmBytes > before; turn++) {
    collect();
    await new Promise((resolve) => setTimeout(resolve));
  }
  assert.equal(memory().wasmBytes, before);
});
