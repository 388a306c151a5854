/** The regions of this source that the page prints, put in by the build. */
declare const SHOWN_CODE: { threshold: string; batches: string };
