/** A request to this route gets this header, by which the quality benchmark tells the double from a model. */
export const DOUBLE_ROUTE = '/scripted-double';
export const DOUBLE_HEADER = 'x-scripted-double';
