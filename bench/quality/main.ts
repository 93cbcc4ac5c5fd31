import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import pMap from 'p-map';
import { labelledTrials } from './labelled.ts';
import { modelEnvironment } from './model.ts';
import { plantedTrials } from './planted.ts';
import { formatReport } from './report.ts';
import { review } from './review.ts';
import { scoreTrial } from './score.ts';
import { select } from './trial.ts';

const USAGE = `npm run bench:quality -- --answered-by TEXT [OPTION...] [CASE, KIND, LANGUAGE, flawed or clean...]

  --answered-by TEXT   what really answers the requests; printed with every figure
  --model ID           the model to ask for
  --max-cost USD       the cap for each review
  --parallel-cases N   reviews at a time (default 2)
  --winnow PATH        the built command (default dist/winnow.js)
  --labels FILE        labelled pull requests, in place of the built-in set
  --clones DIR         holds their clones, as OWNER/NAME (default clones)
  --category NAME      count only the labels of this category; may be repeated
  --list               print the selected cases and call no model`;

const OPTIONS = {
  'answered-by': { type: 'string' },
  model: { type: 'string' },
  'max-cost': { type: 'string' },
  'parallel-cases': { type: 'string', default: '2' },
  winnow: { type: 'string', default: 'dist/winnow.js' },
  labels: { type: 'string' },
  clones: { type: 'string', default: 'clones' },
  category: { type: 'string', multiple: true },
  list: { type: 'boolean' },
  help: { type: 'boolean' },
} as const;

function chooseSet({ labels, clones, category: categories = [] }, selectors: string[]) {
  if (labels) {
    const trials = labelledTrials({ file: labels, clones, selectors, categories });
    return { trials, name: `Labelled pull requests from ${[basename(labels), ...categories].join(', ')}` };
  }
  if (categories.length > 0) throw new Error('--category needs --labels.');
  return { trials: select(plantedTrials(), selectors), name: 'Built-in set, model-written and model-labelled' };
}

async function run(): Promise<string> {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: OPTIONS });
  if (values.help) return USAGE;
  const { trials, name } = chooseSet(values, positionals);
  if (values.list) return trials.map(({ id }) => id).join('\n');

  const answeredBy = values['answered-by']?.trim();
  if (!answeredBy) throw new Error(`--answered-by is required.\n\n${USAGE}`);
  const concurrency = Number(values['parallel-cases']);
  if (!Number.isInteger(concurrency) || concurrency < 1)
    throw new Error('--parallel-cases takes a whole number from 1.');
  const winnow = resolve(values.winnow);
  if (!existsSync(winnow)) throw new Error(`There is no ${winnow}. Run npm run build, or give --winnow.`);
  const flags = ['model', 'max-cost'].flatMap((flag) => (values[flag] ? [`--${flag}`, values[flag]] : []));
  const reviewer = { winnow, flags, env: await modelEnvironment(process.env) };

  let finished = 0;
  const scores = await pMap(
    trials,
    async (trial) => {
      const outcome = await review(trial, reviewer);
      const state = outcome.incomplete ?? `${outcome.issues.length} raised`;
      console.error(`${++finished}/${trials.length} ${trial.id}: ${state}`);
      return scoreTrial(trial, outcome);
    },
    { concurrency },
  );
  const selection = positionals.length > 0 ? ` (only ${positionals.join(', ')})` : '';
  return formatReport(scores, { set: `${name}${selection}`, answeredBy });
}

try {
  console.log(await run());
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
}
