// A few hundred files that all move to a new logger. In one of them the new path is misspelt.
import type { Files } from './sample-files.ts';

const SUBJECTS =
  'sales refunds stock suppliers customers reviews shipping taxes coupons returns gifts baskets searches visits invoices wages rent waste loyalty samples'.split(
    ' ',
  );
const REGIONS =
  'north south east west centre harbour airport market station campus hills river lakes coast island valley plaza outlet online'.split(
    ' ',
  );
export const OLD_LOGGER = 'src/legacy/logger.js';
const SLIPPED = 'src/reports/taxes/harbour.js';

const LOGGER = `export const logger = {
  info: (message, fields) => console.log(JSON.stringify({ level: 'info', message, ...fields })),
};
`;

function report(subject: string, region: string, folder: string, call: string): string {
  return `import { logger } from '../../${folder}/logger.js';

/** The month's ${subject} in the ${region} shop. */
export async function ${subject}Report(db, month) {
  const rows = await db.query('SELECT * FROM ${subject} WHERE region = $1 AND month = $2', ['${region}', month]);
  logger.${call}('Built the ${subject} report', { region: '${region}', rows: rows.length });
  return { title: '${subject}, ${region}', month, rows };
}
`;
}

function reports(folderOf: (path: string) => string, call: string): Files {
  const entries = SUBJECTS.flatMap((subject) =>
    REGIONS.map((region) => {
      const path = `src/reports/${subject}/${region}.js`;
      return [path, report(subject, region, folderOf(path), call)];
    }),
  );
  return Object.fromEntries(entries);
}

export function codemodBefore(): Files {
  return {
    ...reports(() => 'legacy', 'write'),
    [OLD_LOGGER]: 'export const logger = { write: console.log };\n',
    'src/telemetry/logger.js': LOGGER,
  };
}

export function codemodAfter(): Files {
  return reports((path) => (path === SLIPPED ? 'telemtry' : 'telemetry'), 'info');
}
