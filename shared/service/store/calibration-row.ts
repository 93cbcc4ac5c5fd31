import type { Table } from '../../contracts/ports/ports.ts';
import { StoredRow } from '../../contracts/ports/stored-row.ts';
import { digest } from '../../core/base/hash.ts';
import { Calibration } from '../../pipeline/plan/calibration.ts';

/** One for each model, shared by every repository. It holds nothing about any review. */
export function calibrationRow(table: Table, model: string): StoredRow<Calibration> {
  return new StoredRow(table, { pk: `calibration#${digest(model)}`, sk: 'calibration' }, Calibration);
}
