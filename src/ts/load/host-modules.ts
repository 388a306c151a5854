type NodeLike = { process?: { getBuiltinModule?(name: string): unknown } };

/** One of Node's modules where the host has them (Deno and Bun do), asked for in a way that bundlers leave alone. */
export function builtinModule<Module>(name: string): Module | undefined {
  return (globalThis as NodeLike).process?.getBuiltinModule?.(name) as Module | undefined;
}

/** Imports an optional peer package at run time. It rejects where the package is not installed. */
export function importPeer<Module>(name: string): Promise<Module> {
  // Bundlers fold a plain constant into the import and then fail to resolve it; none sees through a Set.
  const [specifier] = new Set([name]);
  return import(/* @vite-ignore */ /* webpackIgnore: true */ specifier);
}
