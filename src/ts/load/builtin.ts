type NodeLike = { process?: { getBuiltinModule?(name: string): unknown } };

/** One of Node's modules where the host has them (Deno and Bun do), asked for in a way that bundlers leave alone. */
export function builtinModule<Module>(name: string): Module | undefined {
  return (globalThis as NodeLike).process?.getBuiltinModule?.(name) as Module | undefined;
}
