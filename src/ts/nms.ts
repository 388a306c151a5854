// Non-maximum suppression.
import * as core from '#core';
import type { TensorData } from './data.js';
import { oneOf, readOptions } from './options.js';
import { call } from './runtime/call.js';
import { operand } from './runtime/host-data.js';
import type { Indices, Tensor } from './tensor.js';

const FORMATS = ['xyxy', 'xywh', 'cxcywh'] as const;
const OPTIONS = ['iouThreshold', 'scoreThreshold', 'maxCount', 'classes', 'format'] as const;

/** The options of {@link nms}. */
export interface NmsOptions {
  /** A box goes when its intersection over union with a kept one is over this. Default 0.5. */
  iouThreshold?: number | undefined;
  /** Only boxes that score over this count. */
  scoreThreshold?: number | undefined;
  /** The most boxes to keep. */
  maxCount?: number | undefined;
  /** A class for each box. Boxes of different classes never suppress each other. */
  classes?: Tensor | TensorData | undefined;
  /** Two corners (the default), a corner and the size, or the centre and the size. */
  format?: (typeof FORMATS)[number] | undefined;
}

/** Non-maximum suppression of `[n, 4]` boxes with `[n]` scores: the row numbers of those that are kept, best first. */
export function nms(boxes: Tensor | TensorData, scores: Tensor | TensorData, options?: NmsOptions): Indices {
  const { iouThreshold, scoreThreshold, maxCount, classes, format } = readOptions('nms', options, OPTIONS);
  const settings = [iouThreshold, scoreThreshold, maxCount, operand(classes), oneOf('nms', 'format', format, FORMATS)];
  return call('nms', core.nms, operand(boxes), operand(scores), ...settings);
}
