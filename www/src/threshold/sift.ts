// The work of one frame.
import { type DeviceTensor, type Mask, type Range, type Scalar, scope, unravelIndex } from 'ndsift';
import type { Test } from './conditions.js';
import type { Field } from './field.js';

const TOP = 6;

/** A field's data on a device. */
export interface Resident {
  x: DeviceTensor;
  ranked: DeviceTensor;
}

export interface Found {
  value: Scalar;
  flat: number;
  /** In the shape that the data came in. */
  index: number[];
}

export interface Findings {
  count: number;
  argmax: Found | undefined;
  top: Found[];
  histogram: number[];
  /** The mask, at the elements that are drawn. The caller disposes it. */
  drawn: Mask;
}

function describe({ x, shape }: Field, flat: number): Found {
  const index = scope(() => unravelIndex([flat], shape).map((coordinate) => coordinate.item()));
  return { value: x.get(Math.floor(flat / x.shape[1]), flat % x.shape[1]), flat, index };
}

/** `pixels` are the rows and columns that are drawn. */
export async function sift(field: Field, { x, ranked }: Resident, test: Test, pixels: Range[]): Promise<Findings> {
  const { order, bins } = field;
  const k = TOP;

  // #region shown
  using mask = x.match(...test);
  const count = await mask.count();

  // Sorted once: ranked is x.take(order), best first.
  using inRank = ranked.match(...test);
  using passing = await inRank.toTensor();
  const answers = scope(() => ({
    argmax: order.get(passing.argmax()),
    top: order.take(passing.topk(k).indices).toArray(),
    histogram: bins.map((b) => passing.view(b).count()),
  }));
  // #endregion

  using thinned = mask.view(...pixels);
  return {
    count,
    argmax: count > 0 ? describe(field, answers.argmax) : undefined,
    top: (answers.top as number[]).slice(0, count).map((flat) => describe(field, flat)),
    histogram: answers.histogram,
    drawn: await thinned.toTensor(),
  };
}
