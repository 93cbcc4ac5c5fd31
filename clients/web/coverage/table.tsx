import type { ReactNode } from 'react';
import { useFirst } from './use-first.tsx';

const ROWS_AT_FIRST = 10;

interface Props {
  title: string;
  columns: string[];
  /** The columns that are set to the right. */
  numeric?: string[];
  rows: ReactNode[][];
}

/** Nothing at all if there are no rows. */
export function Table({ title, columns, numeric = [], rows }: Props): ReactNode {
  const [shown, more] = useFirst([...rows.entries()], ROWS_AT_FIRST);
  if (rows.length === 0) return null;
  const align = (column: string): string | undefined => (numeric.includes(column) ? 'coverage-number' : undefined);
  return (
    <section>
      <h2>{title}</h2>
      <table aria-label={title}>
        <thead>
          <tr>
            {columns.map((column) => (
              <th key={column} scope="col" className={align(column)}>
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {shown.map(([position, cells]) => (
            <tr key={position}>
              {columns.map((column, index) => (
                <td key={column} className={align(column)}>
                  {cells[index]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {more}
    </section>
  );
}
