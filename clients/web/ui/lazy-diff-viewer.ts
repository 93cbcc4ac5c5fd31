import { lazy } from 'react';

/** The viewer and its highlighter are loaded only by pages that show a diff. */
export const DiffViewer = lazy(async () => ({ default: (await import('../diff/diff-viewer.tsx')).DiffViewer }));
