// The one way into the core.
import { prepare, ranOutOfMemory, readReply, writeArguments } from './frame.js';
import { makeRoom, Storage } from './storage.js';

/** An export of the core: it reads its arguments from the frame, and gives the address of its reply. */
export type Export = () => number;

/** Calls an export. `name` is the public call's, for messages; the caller vouches for the result's type. */
export function call<Result>(name: string, run: Export, ...args: unknown[]): Result {
  const words = prepare(name, args);
  try {
    writeArguments(name, args, words);
    let reply = run();
    // A call that fails has changed nothing, so it can be tried again.
    if (ranOutOfMemory(reply) && makeRoom()) reply = run();
    return readReply(name, reply) as Result;
  } finally {
    Storage.unpinAll();
  }
}
