// A GPU object that counts what the library does with it, and can be made to misbehave.

/** Forwards to `target`, except for the members that `overrides` has. */
function wrapped(target, overrides) {
  return new Proxy(overrides, {
    get(_, name) {
      if (name in overrides) return overrides[name];
      return typeof target[name] === 'function' ? target[name].bind(target) : target[name];
    },
  });
}

/** Calls `before` with the arguments of each call of a method, and `after` with its result. */
function observe(object, name, { before = () => {}, after = () => {} }) {
  const original = object[name].bind(object);
  Object.defineProperty(object, name, {
    configurable: true,
    value(...args) {
      before(...args);
      const result = original(...args);
      after(result);
      return result;
    },
  });
}

/**
 * `adapter(real)` gives members to replace on each adapter. Set `spoilsBuffers` to have new buffers come out invalid.
 */
export function spyOn(gpu, { adapter: overridesFor = () => ({}) } = {}) {
  const spy = { submits: 0, mapped: [], pipelines: 0, created: 0, destroyed: 0, requests: [], spoilsBuffers: false };
  const watchBuffer = (buffer) => {
    spy.created++;
    observe(buffer, 'destroy', { before: () => spy.destroyed++ });
    observe(buffer, 'mapAsync', { before: (_mode, _offset, bytes) => spy.mapped.push(bytes) });
  };
  const spoil = (descriptor) => {
    if (spy.spoilsBuffers) descriptor.size = 2 ** 48;
  };
  async function requestDevice(adapter, descriptor) {
    spy.requests.push(descriptor);
    spy.device = await adapter.requestDevice(descriptor);
    spy.queue = spy.device.queue;
    Object.defineProperty(spy.device, 'queue', { value: spy.queue });
    observe(spy.queue, 'submit', { before: () => spy.submits++ });
    observe(spy.device, 'createComputePipeline', { before: () => spy.pipelines++ });
    observe(spy.device, 'createBuffer', { before: spoil, after: watchBuffer });
    return spy.device;
  }
  spy.gpu = {
    async requestAdapter(options) {
      const adapter = await gpu.requestAdapter(options);
      const watched = wrapped(adapter, { requestDevice: (descriptor) => requestDevice(adapter, descriptor) });
      return wrapped(watched, overridesFor(watched));
    },
  };
  spy.reset = () => Object.assign(spy, { submits: 0, mapped: [], pipelines: 0, created: 0, destroyed: 0 });
  return spy;
}
